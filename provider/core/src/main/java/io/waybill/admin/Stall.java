package io.waybill.admin;

/**
 * Why a queue's messages are not moving.
 *
 * @param explanation a sentence or two for a person, with what to do
 */
public record Stall(Cause cause, String explanation) {
    /** The causes. Where several apply, the first is given. */
    public enum Cause {
        PAUSED,
        /** Failed deliveries are waiting to be tried again, and nothing else may be handed out. */
        BACKING_OFF,
        /** Prepared XA branches hold all its messages. */
        PREPARED,
        /** The link to the queue manager that an outgoing queue leads to is down, or that one is out of room. */
        LINK_DOWN,
        NO_CONSUMER,
        /** Consumers hold messages, and have settled none for a minute. */
        UNACKNOWLEDGED,
        /** Its consumers have taken nothing for a minute, and all of them have selectors. */
        UNSELECTED,
        /** Its consumers have not asked for a message for a minute. */
        NOT_RECEIVING
    }
}
