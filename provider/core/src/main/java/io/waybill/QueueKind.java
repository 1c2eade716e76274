package io.waybill;

/** Which sends a queue accepts. */
public enum QueueKind {
    /** Only sends in a transacted session or an XA branch. */
    TRANSACTIONAL,
    /** Only sends outside a transaction. */
    NONTRANSACTIONAL,
    /** Both. */
    ANY;

    /** Returns whether a queue of this kind accepts such a send. */
    public boolean accepts(boolean transactional) {
        return this == ANY || (this == TRANSACTIONAL) == transactional;
    }
}
