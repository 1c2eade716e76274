package io.waybill.server.cli;

import io.waybill.admin.ProgressListener;

/** Shows on a terminal how far an operation has read. */
final class Examining implements ProgressListener, AutoCloseable {
    private final Progress progress;
    private volatile String state = "Reading";

    Examining(Terminal terminal) {
        progress = new Progress(terminal, () -> state);
    }

    @Override
    public void advanced(long examined, long total) {
        state = "Looked at " + examined + " of " + Verb.messages(total);
    }

    @Override
    public void close() {
        progress.close();
    }
}
