package io.waybill.protocol;

import io.waybill.QueueInfo;
import io.waybill.message.Envelope;
import java.util.List;

/** The answer to a request that was carried out. */
public sealed interface Reply {
    Reply DONE = Plain.DONE;
    Reply STREAM = Plain.STREAM;
    Reply READ_ONLY = Plain.READ_ONLY;

    /** The replies that carry nothing. */
    enum Plain implements Reply {
        DONE,
        STREAM,
        READ_ONLY
    }

    record Count(long value) implements Reply {}

    @SuppressWarnings("ArrayRecordComponent")
    record Piece(byte[] bytes) implements Reply {}

    record Branches(List<BranchId> branches) implements Reply {}

    record Queues(List<QueueInfo> queues) implements Reply {}

    /** A page of about a megabyte at most, which may be empty. The queue ends where {@code position} is negative. */
    record Browsed(List<Glimpse> messages, long position) implements Reply {}

    /** A browsed message. */
    record Glimpse(Envelope envelope, int deliveryCount) {}

    /** What an {@link Operation} gave, as {@link Shapes} encodes it. */
    @SuppressWarnings("ArrayRecordComponent")
    record Result(byte[] bytes) implements Reply {}
}
