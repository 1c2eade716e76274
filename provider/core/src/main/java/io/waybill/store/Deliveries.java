package io.waybill.store;

/**
 * The delivery history of a row.
 *
 * @param count how often it may have reached an application before
 * @param charged how many of those count against the delivery limit
 * @param outstanding whether a consumer has it now, so that a crash must flag it
 * @param notBeforeMs the end of its back-off, or 0
 */
public record Deliveries(int count, int charged, boolean outstanding, long notBeforeMs) {
    public static final Deliveries NONE = new Deliveries(0, 0, false, 0);

    public boolean isNone() {
        return count == 0 && !outstanding;
    }
}
