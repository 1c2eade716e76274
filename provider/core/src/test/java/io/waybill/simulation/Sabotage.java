package io.waybill.simulation;

/** A bug that is planted around the product, to show that the simulation would find its like. */
enum Sabotage {
    NONE,
    /** Commits are written to the log and not synced. */
    LOG_NOT_SYNCED,
    /** H2's file is synced once for each commit, after its header. */
    H2_WRITES_UNORDERED,
    /** An acknowledgment is written in a batch of its own, after its fate. */
    ACKNOWLEDGMENT_APART
}
