package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.admin.DeadLetterGroup;
import io.waybill.admin.Selection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * An operator's work on a deep queue while another queue is in use. It prints how long each part took, and
 * {@code -Doperations.messages} and {@code -Doperations.deadLetters} set its size.
 */
class DeepQueueOperationsTest extends Behaviour {
    private static final int MESSAGES = Integer.getInteger("operations.messages", 40_000);
    private static final int DEAD_LETTERS = Integer.getInteger("operations.deadLetters", 3_000);

    private final AtomicLong roundTrips = new AtomicLong();
    private final AtomicLong longestRoundTripNs = new AtomicLong();
    private final AtomicLong reports = new AtomicLong();
    private long lastReportNs;
    private long longestSilenceNs;

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES) // For the full size.
    void answersComeInStepsAndOtherQueuesKeepFlowing() throws Exception {
        run = new Everywhere.Run(Transport.TCP, false);
        String last = fill("deep", MESSAGES, Msmq.JOURNAL_NONE);
        fill("orders", DEAD_LETTERS, Msmq.DEADLETTER);
        admin().purgeQueue("orders");
        stop();
        Admin admin = admin();
        AtomicBoolean finished = new AtomicBoolean();
        Session other = connect().createSession();
        Future<Void> flow = inBackground(() -> keepFlowing(other, finished));
        eventually(() -> assertThat(roundTrips).hasPositiveValue());

        assertThat(timed("queue list", admin::queueStatuses))
                .anyMatch(queue -> queue.messages() == MESSAGES && queue.oldestAge() != null);
        assertThat(timed("first page", () -> admin.browse("deep", null, 0, 100)).items())
                .hasSize(100);
        assertThat(timed(
                        "first page, JMS browser",
                        () -> session()
                                .createBrowser(queue("deep"))
                                .getEnumeration()
                                .hasMoreElements()))
                .isTrue();
        assertThat(timed("page with no match", () -> admin.browse("deep", "n < 0", 0, 100))
                        .examined())
                .isPositive();
        assertThat(timed("track", () -> admin.track(last, this::report)).sightings())
                .hasSize(1);
        assertThat(reports).hasValueGreaterThan(2);
        assertThat(timed("dead-letter summary", () -> admin.deadLetters(null, this::report)))
                .map(DeadLetterGroup::messages)
                .containsExactly((long) DEAD_LETTERS);
        assertThat(timed(
                                "replay",
                                () -> admin.replay(
                                        Selection.of(Msmq.SYSTEM_DEADXACT),
                                        null,
                                        this::reportOnceTheOtherQueueHasMoved))
                        .messages())
                .isEqualTo(DEAD_LETTERS);

        finished.set(true);
        result(flow);
        assertThat(depth("orders")).isEqualTo(DEAD_LETTERS);
    }

    /** Returns the id of the last message. */
    private String fill(String queue, int count, int journal) throws JMSException {
        try (Session sending = transacted()) {
            MessageProducer producer = sending.createProducer(queue(queue));
            Message message = sending.createTextMessage("x".repeat(200));
            message.setIntProperty(Msmq.JOURNAL, journal);
            for (int n = 1; n <= count; n++) {
                message.setIntProperty("n", n);
                producer.send(message);
                if (n % 5_000 == 0 || n == count) {
                    sending.commit();
                }
            }
            return message.getJMSMessageID();
        }
    }

    private Void keepFlowing(Session session, AtomicBoolean finished) throws JMSException {
        MessageProducer producer = session.createProducer(session.createQueue("other"));
        MessageConsumer consumer = session.createConsumer(session.createQueue("other"));
        while (!finished.get()) {
            long startNs = System.nanoTime();
            producer.send(session.createTextMessage("ping"));
            next(consumer);
            longestRoundTripNs.accumulateAndGet(System.nanoTime() - startNs, Math::max);
            roundTrips.incrementAndGet();
        }
        return null;
    }

    private void report(long examined, long total) {
        assertThat(examined).isBetween(0L, total);
        reports.incrementAndGet();
        endSilence();
    }

    private void reportOnceTheOtherQueueHasMoved(long examined, long total) {
        if (reports.get() == 0) {
            eventually(() -> assertThat(roundTrips).hasValueGreaterThan(1));
        }
        report(examined, total);
    }

    private void endSilence() {
        long nowNs = System.nanoTime();
        longestSilenceNs = Math.max(longestSilenceNs, nowNs - lastReportNs);
        lastReportNs = nowNs;
    }

    private <T> T timed(String what, Callable<T> work) throws Exception {
        List.of(roundTrips, longestRoundTripNs, reports).forEach(count -> count.set(0));
        longestSilenceNs = 0;
        long startNs = System.nanoTime();
        lastReportNs = startNs;
        T result = work.call();
        endSilence();
        System.out.printf(
                "%-24s %6d ms, at most %4d ms without progress; other queue: %6d round trips, the longest %4d ms%n",
                what,
                (lastReportNs - startNs) / 1_000_000,
                longestSilenceNs / 1_000_000,
                roundTrips.get(),
                longestRoundTripNs.get() / 1_000_000);
        return result;
    }
}
