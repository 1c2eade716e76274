package io.waybill.benchmarks.provider;

import java.nio.file.Path;
import java.util.List;

/**
 * How one trial's broker is set up.
 *
 * @param ports each broker's loopback port for clients and then its port for replication; none if it is in the
 *     client's JVM
 * @param member which of the brokers this JVM runs
 * @param keyStore a PKCS#12 file with the broker's key and certificate, for {@link Need#TLS}
 */
public record Setup(Path data, List<Integer> ports, int member, Need need, Path keyStore) {
    public static final String HOST = "127.0.0.1";
    public static final String KEY_STORE_PASSWORD = "loopback-only";

    static final long POLL_MS = 50;

    /** What a row needs beyond a provider's usual settings. */
    public enum Need {
        NOTHING,
        ASYNC_SEND,
        /** An acknowledgment is on disk before the next message is handed over. */
        STRICT_ACKNOWLEDGMENTS,
        /** Each consumer takes one message and is closed, so whatever it fetched ahead is wasted. */
        CONSUMER_FOR_EACH_MESSAGE,
        USERS,
        TLS,
        /** The client stands for many programs, whose connections could share nothing. */
        SOCKET_FOR_EACH_CONNECTION,
        /** The second broker passes what it is sent on to the first. */
        FORWARDING
    }

    public boolean isEmbedded() {
        return ports.isEmpty();
    }

    String address() {
        return address(member);
    }

    String address(int ofMember) {
        return HOST + ":" + ports.get(2 * ofMember);
    }

    String replicationAddress(int ofMember) {
        return HOST + ":" + ports.get(2 * ofMember + 1);
    }

    public int members() {
        return ports.size() / 2;
    }

    boolean isReplicated() {
        return members() > 1 && need != Need.FORWARDING;
    }

    /** Returns the setup of another broker of the same trial. */
    public Setup of(int other) {
        return other == member ? this : new Setup(data.resolveSibling("broker-" + other), ports, other, need, keyStore);
    }
}
