package io.waybill.behaviour;

/** The ways in which a client reaches its queue manager. */
public enum Transport {
    FILE,
    MEMORY,
    /** A socket on loopback, to a queue manager that has files. */
    TCP,
    /** Sockets to a replicated {@link Group}, which another module supplies. */
    GROUP;

    boolean isRemote() {
        return this == TCP || this == GROUP;
    }
}
