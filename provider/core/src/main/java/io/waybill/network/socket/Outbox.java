package io.waybill.network.socket;

import io.waybill.network.wire.Frame;

/** The frames that wait to be written to one connection. Safe for any thread. */
public interface Outbox {
    /** Adds a frame, which waits for the next flush. */
    void add(Frame frame);

    /** Leaves the writing to the event loop, so that frames added meanwhile share its system call. */
    void flushSoon();

    /** Lets a frame that nobody waits for ride with the next one, or go alone if none comes within a moment. */
    void flushShortly();

    /** Flushes only a full batch, for frames that nobody can miss until another follows. */
    void flushIfFull();

    /** Writes on the calling thread where that pays, to save waking the event loop. It never blocks. */
    void flushNow();

    /** Returns roughly how much memory the unwritten frames take. */
    long bytes();

    /** Returns whether they wait because the socket has yet to take the last batch. */
    boolean isBlocked();

    /** Ignores frames from now on. Those already added are still written, unless the socket closes first. */
    void seal();
}
