package io.waybill.history;

import io.waybill.MessageClass;

/**
 * Something that can be received, and that must exist at most once.
 *
 * @param mail the id of the message that it is or tells of
 * @param queue where that copy of the message was addressed, wherever this item was found
 * @param issuer the queue manager that made a {@linkplain #isDoubt doubt}, since each on the way may make its own
 */
public record Item(Kind kind, int mail, String queue, MessageClass messageClass, String issuer) {
    public Item(Kind kind, int mail, String queue, MessageClass messageClass) {
        this(kind, mail, queue, messageClass, "");
    }

    /** What an item is to its message. */
    public enum Kind {
        MESSAGE,
        ACKNOWLEDGMENT,
        DEAD_LETTER,
        /** In {@code SYSTEM$;JOURNAL}. */
        SENDERS_COPY,
        /** In {@code NAME;JOURNAL}. */
        QUEUES_COPY
    }

    public static Item message(int mail, String queue) {
        return new Item(Kind.MESSAGE, mail, queue, MessageClass.NORMAL);
    }

    /** Returns whether it reports a timeout after which a message between queue managers may still meet another fate. */
    public boolean isDoubt() {
        return messageClass == MessageClass.NACK_REACH_QUEUE_TIMEOUT
                || messageClass == MessageClass.NACK_RECEIVE_TIMEOUT_AT_SENDER;
    }

    public Item issuedBy(String queueManager) {
        return new Item(kind, mail, queue, messageClass, queueManager);
    }

    boolean hasBody() {
        return kind != Kind.ACKNOWLEDGMENT || messageClass.isNegative();
    }

    /** Names its kind and class. */
    public String what() {
        return kind + (messageClass == MessageClass.NORMAL ? "" : " " + messageClass);
    }

    @Override
    public String toString() {
        return what() + " " + mail + " for " + queue;
    }
}
