package io.waybill;

/** Which messages a queue accepts, by whether their senders asked for {@link Msmq#PRIV_LEVEL privacy}. */
public enum QueuePrivacy {
    /** Only messages that are not private. */
    NONE,
    /** Both. */
    OPTIONAL,
    /** Only private messages. */
    BODY;

    /** Returns whether a queue with this setting accepts such a message. */
    public boolean accepts(boolean isPrivate) {
        return this == OPTIONAL || (this == BODY) == isPrivate;
    }
}
