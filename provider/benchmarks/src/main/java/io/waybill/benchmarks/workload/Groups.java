package io.waybill.benchmarks.workload;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/** Spreads one producer's messages over groups, and checks that each group reaches one consumer, in order. */
final class Groups {
    private static final int COUNT = 64;
    private static final List<String> NAMES =
            IntStream.range(0, COUNT).mapToObj(group -> "group-" + group).toList();

    private final AtomicLongArray lastSeen = new AtomicLongArray(COUNT);

    static void assign(Message message, long id) throws JMSException {
        message.setStringProperty("JMSXGroupID", NAMES.get(group(id)));
    }

    void check(long id, int consumer) {
        long sequence = Ledger.sequence(id);
        long previous = lastSeen.getAndSet(group(id), Ledger.id(consumer, sequence));
        if (sequence >= COUNT && previous != Ledger.id(consumer, sequence - COUNT)) {
            throw new IllegalStateException("a group changed its consumer or its order");
        }
    }

    private static int group(long id) {
        return (int) (Ledger.sequence(id) % COUNT);
    }
}
