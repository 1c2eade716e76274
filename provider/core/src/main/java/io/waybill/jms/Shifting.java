package io.waybill.jms;

import io.waybill.admin.Selection;
import io.waybill.admin.Tally;
import io.waybill.protocol.Operation;
import jakarta.jms.JMSException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Drives a replay, move or discard through its steps, at the rate that was asked for. */
final class Shifting {
    private static final int MOST_REASONS = 100;

    private Shifting() {}

    static Tally run(Operator operator, Operation.Verb verb, Selection selection, String to, Headway headway)
            throws JMSException {
        Map<String, Long> left = new LinkedHashMap<>();
        long bytes = 0;
        Operation.Step step = Operation.Step.FIRST;
        while (true) {
            long startNs = System.nanoTime();
            Operation.Shifted shifted = operator.ask(new Operation.Shift(verb, selection, to, step));
            step = shifted.next();
            bytes += shifted.tally().bytes();
            shifted.tally()
                    .left()
                    .forEach((why, count) -> left.merge(
                            left.size() < MOST_REASONS || left.containsKey(why) ? why : "Other reasons.",
                            count,
                            Long::sum));
            if (!shifted.continued()) {
                return new Tally(step.taken(), bytes, Collections.unmodifiableMap(left));
            }
            if (selection.perSecond() != 0 && !selection.dryRun()) {
                sleepUntil(startNs + TimeUnit.SECONDS.toNanos(shifted.messages()) / selection.perSecond());
            }
            headway.advance(shifted.examined());
        }
    }

    private static void sleepUntil(long dueNs) {
        try {
            TimeUnit.NANOSECONDS.sleep(dueNs - System.nanoTime());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
