package io.waybill.store.log;

/** The log of a store that ends with its process: it numbers entries and keeps none. */
public final class MemoryLog implements CommitLog {
    private long lastSequence;

    @Override
    public long lastSequence() {
        return lastSequence;
    }

    @Override
    public void append(byte[] bytes, int length, boolean commit) {
        lastSequence++;
    }

    @Override
    public void release(long sequence, boolean idle) {}

    @Override
    public void finish() {
        lastSequence++;
    }

    @Override
    public void close() {}
}
