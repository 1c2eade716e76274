package io.waybill.protocol;

/** The rule by which both ends know how far a {@link Request.Flow} lets the queue manager run ahead. */
public final class Prefetch {
    /** Deliveries stop once this many bytes follow the flow's tag. */
    public static final long BYTES = 1 << 20;

    private Prefetch() {}

    /**
     * Returns how many deliveries may follow the flow's tag. The window opens as a consumer shows its appetite, so
     * that one made for a single message takes a single message.
     *
     * @param taken how many messages the application has been handed in this generation
     */
    public static int window(int prefetch, long taken) {
        return (int) Math.max(1, Math.min(prefetch, 1 + 2 * taken));
    }
}
