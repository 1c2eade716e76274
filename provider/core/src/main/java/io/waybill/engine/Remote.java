package io.waybill.engine;

import io.waybill.message.Transit;

/**
 * A queue of another queue manager.
 *
 * @param manager that queue manager's name, in lower case
 * @param queue the queue's name there, as a client of it would write it
 */
record Remote(String manager, String queue) {
    private static final String IGNORING_CASE = ".\\";

    static Remote of(String manager, PathName path) {
        return new Remote(manager, path.ignoresCase() ? IGNORING_CASE + path.queue() : path.queue());
    }

    static Remote of(Transit transit) {
        return new Remote(transit.destination(), transit.queue());
    }

    /** Returns the name that rights are granted on. */
    String rightName() {
        return manager
                + Peers.QUALIFIER
                + (queue.startsWith(IGNORING_CASE) ? queue.substring(IGNORING_CASE.length()) : queue);
    }

    /** Returns a name that any queue manager can send to. */
    String formatName() {
        return queue.startsWith(IGNORING_CASE) ? rightName() : "queue://" + manager + "/" + queue;
    }

    boolean isTemporary() {
        return queue.startsWith(PathName.TEMPORARY_PREFIX);
    }
}
