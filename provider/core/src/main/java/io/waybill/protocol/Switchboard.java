package io.waybill.protocol;

import io.waybill.error.Refusal;
import io.waybill.security.Password;
import org.jspecify.annotations.Nullable;

/** Where the network meets a queue manager's links. Every method here is safe on any thread, and none blocks. */
public interface Switchboard {

    /** One connection between two queue managers. Frames arrive in order, or the line closes. */
    interface Line {
        void send(LinkFrame frame);

        /** Ends the connection, telling the other end why if it can. */
        void close(Refusal why);
    }

    /** The queue manager's end of a line. */
    interface Ear {
        void opened(Line line);

        void heard(LinkFrame frame);

        /** The line has ended, or never opened. */
        void closed(Refusal why);
    }

    /**
     * What it takes to reach a peer.
     *
     * @param tlsTrust a file of certificates, or empty for the queue manager's own setting
     */
    record Call(String caller, String url, String password, String tlsTrust) {
        @Override
        public String toString() {
            return url;
        }
    }

    /** Connects to peers. */
    interface Carrier {
        /** Makes one attempt, of bounded length, which ends with {@link Ear#closed}. */
        void dial(Call call, Ear ear);
    }

    /** Starts to dial the peers that have a URL, and to dial again whenever a line closes. */
    void dialWith(Carrier carrier);

    /** Returns the password of a peer that may dial in, or null if there is no such peer. */
    @Nullable
    Password passwordOf(String peer);

    /** Returns the ear for a peer that has proved itself, while {@code proved} was its password. */
    Ear answer(String peer, Password proved);
}
