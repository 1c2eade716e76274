package io.waybill.history;

import io.waybill.MessageClass;

/**
 * Something that can be received, and that must exist at most once.
 *
 * @param mail the id of the message that it is or tells of
 * @param queue where that copy of the message was addressed, wherever this item was found
 */
public record Item(Kind kind, int mail, String queue, MessageClass messageClass) {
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
