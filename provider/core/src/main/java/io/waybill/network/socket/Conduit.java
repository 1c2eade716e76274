package io.waybill.network.socket;

import io.waybill.error.Refusal;
import io.waybill.network.wire.Frame;

/** What carries one connection's frames: a socket, or a lane of one. Use it on its loop, unless a method says otherwise. */
public interface Conduit {
    /** What an end does with its frames. A {@link Refusal} from any method goes to {@link #failed}. */
    interface Owner {
        /** Returns whether to read the frame whose header has come. If not, reading pauses until {@link #resume}. */
        boolean admit(int type, int length);

        void receive(Frame frame);

        /** Says that the conduit is of no more use, and must be closed. It may be said more than once. */
        void failed(Refusal why);

        /** Runs about once a second, or more often, with the bytes that went each way since the last time. */
        default void tick(int elapsedMs, long read, long written) {}

        /** Runs on any thread whenever {@link Outbox#bytes} has fallen to 0. */
        default void drained() {}
    }

    /** Returns the outbox, which is safe for any thread. */
    Outbox outbox();

    /** Fails unless {@link #greeted} comes in time. */
    void expectGreeting(long timeoutMs, String otherwise);

    /** Allows longer frames, and starts the heartbeats. */
    void greeted(int longestFrame, int silenceMs);

    /** Asks {@link Owner#admit} again, if reading has paused. Any thread may call it. */
    void resume();

    /** Closes at once. The owner hears nothing more. */
    void close();

    /** Closes once the outbox has been written, or after a short while. The owner hears nothing more. */
    void closeAfterWriting();
}
