package io.waybill.benchmarks.workload;

import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.util.BitSet;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** The workloads on a queue that is filled first. */
final class Backlogs {
    private Backlogs() {}

    static Outcome fillAndDrain(Trial trial, int count) throws Exception {
        Backlog backlog = new Backlog(trial);
        long startNs = System.nanoTime();
        backlog.fill(0, count, false);
        double fillSeconds = Trial.secondsSince(startNs);
        backlog.drain(count);
        double seconds = Trial.secondsSince(startNs);
        return new Outcome(
                count / seconds,
                String.format(
                        Locale.ROOT, "fill %,.0f, drain %,.0f", count / fillSeconds, count / (seconds - fillSeconds)));
    }

    /** Each hundredth of the queue that has been taken is replaced, off the clock, so that its depth holds. */
    static Outcome lookUp(Trial trial, int depth) throws Exception {
        Backlog backlog = new Backlog(trial);
        backlog.fill(0, depth, true);
        Session session = trial.session(Session.DUPS_OK_ACKNOWLEDGE);
        Random random = new Random(depth);
        BitSet taken = new BitSet();
        int end = depth;
        int found = 0;
        double seconds = 0;
        while (seconds * 1e3 < trial.effort().measureMs()) {
            int number = taken.nextClearBit(random.nextInt(end));
            if (number == end) {
                continue;
            }
            String selector = "JMSCorrelationID = '" + Backlog.correlationId(number) + "'";
            long startNs = System.nanoTime();
            try (MessageConsumer consumer = session.createConsumer(backlog.queue, selector)) {
                Message message = consumer.receive(trial.effort().patienceMs() / 5);
                if (message == null) {
                    return Outcome.none("not found");
                }
                backlog.expect(message, number);
            }
            seconds += Trial.secondsSince(startNs);
            taken.set(number);
            trial.progressed();
            if (++found + depth - end > depth / 100) {
                backlog.fill(end, depth + found, true);
                end = depth + found;
            }
        }
        session.close();
        backlog.drain(end, taken, () -> {});
        return Outcome.of(found / seconds);
    }

    static Outcome browse(Trial trial, int depth) throws Exception {
        Backlog backlog = new Backlog(trial);
        backlog.fill(0, depth, false);
        Session session = trial.session(Session.AUTO_ACKNOWLEDGE);
        AtomicLong browsed = new AtomicLong();
        Thread reader = trial.spawn("browser", () -> {
            while (trial.isRunning()) {
                try (QueueBrowser browser = session.createBrowser(backlog.queue)) {
                    int seen = 0;
                    for (Enumeration<?> messages = browser.getEnumeration(); messages.hasMoreElements(); ) {
                        backlog.expect((Message) messages.nextElement(), seen++);
                        browsed.incrementAndGet();
                    }
                    if (seen != depth) {
                        throw new IllegalStateException("a browser saw " + seen + " messages of " + depth);
                    }
                }
            }
        });
        double rate = trial.rate(browsed::get, List.of(reader));
        backlog.drain(depth);
        return Outcome.of(rate);
    }
}
