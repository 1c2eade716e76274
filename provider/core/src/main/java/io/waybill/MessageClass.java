package io.waybill;

import java.util.List;

/** What a message is, or what became of the message it reports on: the values of {@link Msmq#CLASS}. */
public enum MessageClass {
    /** An application's message. */
    NORMAL(0x0000),
    /** A traced message left or entered a queue manager. */
    REPORT(0x0001),
    /** The message was stored in its destination queue. */
    ACK_REACH_QUEUE(0x0002),
    /** The message was consumed. */
    ACK_RECEIVE(0x4000),
    /** The destination has no such queue, or there is no route to it. */
    NACK_BAD_DST_Q(0x8000),
    /** The message was purged from an outgoing queue. */
    NACK_PURGED(0x8001),
    /** A timer ended before the message arrived. */
    NACK_REACH_QUEUE_TIMEOUT(0x8002),
    /** The destination queue is full. */
    NACK_Q_EXCEED_QUOTA(0x8003),
    /** The sender may not write to the destination queue. */
    NACK_ACCESS_DENIED(0x8004),
    /** The message made too many hops. */
    NACK_HOP_COUNT_EXCEEDED(0x8005),
    /** The signature is wrong, untrusted or missing. */
    NACK_BAD_SIGNATURE(0x8006),
    /** The destination cannot decrypt the message, or requires other privacy. */
    NACK_BAD_ENCRYPTION(0x8007),
    /** The source has no usable key for the destination. */
    NACK_COULD_NOT_ENCRYPT(0x8008),
    /** A transactional message was sent to a non-transactional queue. */
    NACK_NOT_TRANSACTIONAL_Q(0x8009),
    /** A non-transactional message was sent to a transactional queue. */
    NACK_NOT_TRANSACTIONAL_MSG(0x800A),
    /** The destination does not accept the cipher. */
    NACK_UNSUPPORTED_CRYPTO_PROVIDER(0x800B),
    /** The source's GUID changed while the message waited to leave. */
    NACK_SOURCE_COMPUTER_GUID_CHANGED(0x800C),
    /** The queue or subscription was deleted with the message in it. */
    NACK_Q_DELETED(0xC000),
    /** The queue was purged. */
    NACK_Q_PURGED(0xC001),
    /** The time to live ended in the destination queue. */
    NACK_RECEIVE_TIMEOUT(0xC002),
    /** The source heard nothing of receipt in time. */
    NACK_RECEIVE_TIMEOUT_AT_SENDER(0xC003),
    /** The receiver rejected the message, or it reached its delivery limit. */
    NACK_RECEIVE_REJECTED(0xC004);

    private static final List<MessageClass> ALL = List.of(values());

    private final int value;

    MessageClass(int value) {
        this.value = value;
    }

    /** Returns the class with MSMQ's number {@code value}, or throws {@link IllegalArgumentException}. */
    public static MessageClass of(int value) {
        for (MessageClass candidate : ALL) {
            if (candidate.value == value) {
                return candidate;
            }
        }
        throw new IllegalArgumentException("0x" + Integer.toHexString(value) + " is not an MSMQ message class");
    }

    /** Returns MSMQ's number for this class. */
    public int value() {
        return value;
    }

    /** Returns whether this class reports a failure. */
    public boolean isNegative() {
        return (value & 0x8000) != 0;
    }

    /** Returns whether this class reports on a message that had reached its queue. */
    public boolean isAfterArrival() {
        return (value & 0x4000) != 0;
    }
}
