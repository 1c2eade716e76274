package io.waybill.history;

import io.waybill.history.Violation.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Looks for a fate for each copy of each message that explains all that applications saw. */
public final class Checker {
    private final History history;
    private final Map<Item, Copy> copies = new LinkedHashMap<>();
    private final List<Violation> violations = new ArrayList<>();

    /** For units of unknown outcome, the copy that proves that they took effect, or that they did not. */
    private final Map<Unit, Copy> tookEffect = new LinkedHashMap<>();

    private final Map<Unit, Copy> hadNoEffect = new HashMap<>();

    private Checker(History history) {
        this.history = history;
    }

    /** Returns the promises that a finished history breaks. */
    public static List<Violation> violations(History history) {
        Checker checker = new Checker(history);
        checker.gather();
        checker.copies.values().forEach(checker::check);
        checker.checkWholeness();
        checker.violations.addAll(Order.violations(history));
        return checker.violations;
    }

    private void gather() {
        for (History.Sent sent : history.sent.values()) {
            for (String queue : sent.mail().queues()) {
                copies.put(Item.message(sent.mail().id(), queue), new Copy(history, sent, queue));
            }
        }
        for (Sighting sighting : history.sightings) {
            Item item = sighting.item;
            Copy copy = copies.get(Item.message(item.mail(), item.queue()));
            if (copy == null) {
                violations.add(new Violation(Rule.APPEARED, item + " was never sent"));
            } else {
                copy.seen.computeIfAbsent(item, first -> new ArrayList<>()).add(sighting);
            }
        }
    }

    private void check(Copy copy) {
        if (copy.unit.outcome != Unit.Outcome.REFUSED) {
            copy.seen.forEach((item, sightings) -> checkDeliveries(copy, item, sightings));
            checkFate(copy);
        } else if (!copy.seen.isEmpty()) {
            report(Rule.APPEARED, copy);
        }
    }

    private void checkDeliveries(Copy copy, Item item, List<Sighting> sightings) {
        Sighting last = Objects.requireNonNull(Copy.last(sightings));
        for (Sighting sighting : sightings) {
            if (item.hasBody() && sighting.checksum != copy.mail.checksum()) {
                report(Rule.WRONG_BYTES, copy);
            }
            if (item.kind() == Item.Kind.MESSAGE && copy.wasSweptBefore(sighting.reader)) {
                report(Rule.APPEARED, copy);
            }
            if (sightings.stream().anyMatch(earlier -> repeatsUnflagged(earlier, sighting))) {
                report(Rule.UNFLAGGED, copy);
            }
            if (copy.mail.deadlines().ruleOut(item.messageClass(), sighting.elapsedMs)) {
                report(Rule.EARLY, copy);
            }
            if (!sighting.equals(last) && sighting.outcome() == Unit.Outcome.CONFIRMED) {
                report(Rule.CAME_BACK, copy);
            } else if (!sighting.equals(last)) {
                prove(hadNoEffect, sighting.unit, copy);
            }
        }
        if (item.kind() != Item.Kind.MESSAGE && !copy.mayHaveVanished()) {
            // News leaves its queue in no other way than by being consumed.
            if (last.outcome() == Unit.Outcome.REFUSED) {
                report(Rule.LOST, copy);
            }
            prove(tookEffect, last.unit, copy);
        }
    }

    private static boolean repeatsUnflagged(Sighting earlier, Sighting later) {
        return earlier.tick < later.tick
                && later.deliveryCount <= earlier.deliveryCount
                && !later.mayBeOlderThan(earlier);
    }

    private void checkFate(Copy copy) {
        List<Fate> fates = copy.explanations();
        if (fates.isEmpty() || copy.hasTwoDeadLetters()) {
            report(copy.seen.isEmpty() ? Rule.LOST : Rule.FATE, copy);
            return;
        }
        infer(fates, Fate.Cause.NOT_SENT, hadNoEffect, tookEffect, copy.unit, copy);
        Sighting last = copy.lastDelivery();
        if (last != null) {
            infer(fates, Fate.Cause.SETTLED, tookEffect, hadNoEffect, last.unit, copy);
        }
    }

    private static void infer(
            List<Fate> fates,
            Fate.Cause cause,
            Map<Unit, Copy> ifAll,
            Map<Unit, Copy> ifNone,
            @Nullable Unit unit,
            Copy copy) {
        if (fates.stream().allMatch(fate -> fate.cause() == cause)) {
            prove(ifAll, unit, copy);
        } else if (fates.stream().noneMatch(fate -> fate.cause() == cause)) {
            prove(ifNone, unit, copy);
        }
    }

    private static void prove(Map<Unit, Copy> proofs, @Nullable Unit unit, Copy copy) {
        if (unit != null && unit.outcome == Unit.Outcome.UNKNOWN) {
            proofs.putIfAbsent(unit, copy);
        }
    }

    private void checkWholeness() {
        tookEffect.forEach((unit, copy) -> {
            if (hadNoEffect.containsKey(unit)) {
                violations.add(new Violation(
                        Rule.TORN, unit + " took effect on " + copy + ", but not on " + hadNoEffect.get(unit)));
            }
        });
    }

    private void report(Rule rule, Copy copy) {
        violations.add(new Violation(rule, copy.toString()));
    }
}
