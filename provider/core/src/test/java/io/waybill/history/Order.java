package io.waybill.history;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks that first deliveries keep the order of their lane. Competing consumers and redelivery may change it. */
final class Order {
    /** {@code viewer} is a consumer with a selector, or null for all that have none. */
    private record Lane(String queue, String name, @Nullable Reader viewer) {}

    private Order() {}

    static List<Violation> violations(History history) {
        Set<Reader> competing = competing(history.readers);
        Map<Lane, History.Sent> furthest = new HashMap<>();
        List<Violation> violations = new ArrayList<>();
        for (Sighting sighting : history.sightings) {
            History.Sent sent = history.sent.get(sighting.item.mail());
            String name = sent == null ? null : sent.mail().lane();
            if (name == null || sighting.item.kind() != Item.Kind.MESSAGE || sighting.deliveryCount != 1) {
                continue;
            }
            Reader reader = sighting.reader;
            Lane lane = new Lane(reader.queue, name, reader.selective ? reader : null);
            History.Sent ahead = furthest.get(lane);
            if (ahead != null && ahead.place() > sent.place()) {
                if (sent.unit().outcome == Unit.Outcome.CONFIRMED) {
                    violations.add(new Violation(Violation.Rule.ORDER, ahead.mail() + " overtook " + sent.mail()));
                }
            } else if (!competing.contains(reader)) {
                furthest.put(lane, sent);
            }
        }
        return violations;
    }

    /** Takes readers in the order of their opening. */
    private static Set<Reader> competing(List<Reader> readers) {
        Set<Reader> competing = new HashSet<>();
        Map<String, Reader> lastToClose = new HashMap<>();
        for (Reader reader : readers) {
            Reader earlier = lastToClose.get(reader.queue);
            if (earlier != null && earlier.span.overlaps(reader.span)) {
                competing.add(earlier);
                competing.add(reader);
            }
            if (earlier == null || reader.span.to > earlier.span.to) {
                lastToClose.put(reader.queue, reader);
            }
        }
        return competing;
    }
}
