package io.waybill.security;

/** What a user may do with the destinations that match a pattern. */
public enum Right {
    SEND,
    /** Consume, subscribe and browse. */
    RECEIVE,
    /** Create a queue, on first use or explicitly. */
    CREATE,
    /** Configure, list, purge and delete; on every name, also resolve other users' prepared branches. */
    ADMINISTER,
    /** Send messages with a class of the sender's choosing. */
    CONNECTOR
}
