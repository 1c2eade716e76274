package io.waybill.message;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * What a sender asked for through the {@code JMS_MSMQ_} properties that do not carry over to a forwarded message.
 *
 * @param journal the flags, or {@link #UNSET}: only an explicit zero switches dead-lettering off
 * @param timeToReachQueueMs the limit, or {@link #UNSET}
 * @param connectorClass the class that a connector gave the message; {@code NORMAL} without a connector type
 */
public record Requests(
        int acknowledge,
        @Nullable String adminQueue,
        int journal,
        @Nullable String deadLetterQueue,
        long timeToReachQueueMs,
        boolean trace,
        int authLevel,
        int privLevel,
        @Nullable String connectorType,
        MessageClass connectorClass,
        @Nullable String responseFormatName) {
    public static final int UNSET = -1;
    public static final Requests NONE = ofJournal(UNSET);

    public static Requests ofJournal(int journal) {
        return new Requests(0, null, journal, null, UNSET, false, 0, 0, null, MessageClass.NORMAL, null);
    }

    /** Returns whether the sender asked for acknowledgments of this class. */
    public boolean asksFor(MessageClass fate) {
        int positive = fate.isAfterArrival() ? Msmq.ACK_POS_RECEIVE : Msmq.ACK_POS_ARRIVAL;
        int negative = fate.isAfterArrival() ? Msmq.ACK_NEG_RECEIVE : Msmq.ACK_NEG_ARRIVAL;
        return (acknowledge & (fate.isNegative() ? negative : positive)) != 0;
    }

    public boolean asksForDeadLetter() {
        return journal != UNSET && (journal & Msmq.DEADLETTER) != 0;
    }

    public boolean asksForJournalCopy() {
        return journal != UNSET && (journal & Msmq.JOURNAL_COPY) != 0;
    }

    /** Returns whether the message is signed or private. */
    public boolean isSealed() {
        return authLevel != 0 || privLevel != 0;
    }

    public Requests withAdminQueue(String other) {
        return new Requests(
                acknowledge,
                other,
                journal,
                deadLetterQueue,
                timeToReachQueueMs,
                trace,
                authLevel,
                privLevel,
                connectorType,
                connectorClass,
                responseFormatName);
    }

    void write(Encoder out) {
        out.putByte(acknowledge).putString(adminQueue).putByte(journal + 1).putString(deadLetterQueue);
        out.putVarLong(timeToReachQueueMs + 1)
                .putBoolean(trace)
                .putByte(authLevel)
                .putByte(privLevel);
        out.putString(connectorType).putVarLong(connectorClass.value()).putString(responseFormatName);
    }

    static Requests read(Decoder in) {
        return new Requests(
                in.getByte(),
                in.getOptionalString(),
                in.getByte() - 1,
                in.getOptionalString(),
                in.getVarLong() - 1,
                in.getBoolean(),
                in.getByte(),
                in.getByte(),
                in.getOptionalString(),
                Stamp.readClass(in),
                in.getOptionalString());
    }
}
