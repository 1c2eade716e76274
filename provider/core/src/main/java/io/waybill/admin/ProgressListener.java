package io.waybill.admin;

/** Hears how a long operation is going, on its caller's thread. To stop the operation, throw or interrupt that thread. */
@FunctionalInterface
public interface ProgressListener {
    ProgressListener NONE = (examined, total) -> {};

    /** Says that about {@code examined} of {@code total} messages have been looked at. */
    void advanced(long examined, long total);
}
