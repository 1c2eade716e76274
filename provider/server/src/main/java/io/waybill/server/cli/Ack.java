package io.waybill.server.cli;

import io.waybill.Msmq;
import java.util.List;
import java.util.Locale;

/** The acknowledgment flags, and MSMQ's sets of them, as {@code --ack} spells them. */
enum Ack {
    FULL_RECEIVE(Msmq.ACK_FULL_RECEIVE),
    FULL_REACH_QUEUE(Msmq.ACK_FULL_REACH_QUEUE),
    NACK_RECEIVE(Msmq.ACK_NACK_RECEIVE),
    NACK_REACH_QUEUE(Msmq.ACK_NACK_REACH_QUEUE),
    POS_ARRIVAL(Msmq.ACK_POS_ARRIVAL),
    POS_RECEIVE(Msmq.ACK_POS_RECEIVE),
    NEG_ARRIVAL(Msmq.ACK_NEG_ARRIVAL),
    NEG_RECEIVE(Msmq.ACK_NEG_RECEIVE);

    private final int flags;

    Ack(int flags) {
        this.flags = flags;
    }

    static int flags(List<Ack> acks) {
        return acks.stream().mapToInt(ack -> ack.flags).reduce(0, (left, right) -> left | right);
    }

    boolean isWithin(int asked) {
        return (asked & flags) == flags;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
