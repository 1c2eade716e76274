package io.waybill.store;

import io.waybill.message.Body;
import java.util.Collection;
import java.util.Map;

/** What is whole in a stopped store that may be damaged. Whoever knows what its records mean makes them agree with it. */
public interface Remains {
    /** How many of a queue's rows are whole, and how many are known to be lost. */
    record Count(long whole, long lost) {}

    /** Returns the catalogue, in which changes are kept. */
    Map<String, byte[]> records();

    /** Returns the counts of the queues that had any rows, by id. */
    Map<Long, Count> counts();

    /** Returns a number that no row or body exceeds. */
    long highestNumber();

    boolean hasRow(long queueId, long key);

    /** Takes a durable hold on a body for a record's sake, or returns false if the body is not whole. */
    boolean hold(Body body);

    /** Returns a sentence for each damage found, to which more may be added. */
    Collection<String> damage();

    /** Returns a sentence for each thing that is worth knowing and need not be damage. */
    Collection<String> notes();
}
