package io.waybill.benchmarks.provider;

import java.nio.file.Path;

/**
 * How one trial's broker is set up.
 *
 * @param port the loopback port, or 0 for a broker in the client's JVM
 * @param keyStore a PKCS#12 file with the broker's key and certificate, for {@link Need#TLS}
 */
public record Setup(Path data, int port, Need need, Path keyStore) {
    public static final String HOST = "127.0.0.1";
    public static final String KEY_STORE_PASSWORD = "loopback-only";

    /** What a row needs beyond a provider's usual settings. */
    public enum Need {
        NOTHING,
        ASYNC_SEND,
        /** An acknowledgment is on disk before the next message is handed over. */
        STRICT_ACKNOWLEDGMENTS,
        USERS,
        TLS
    }

    public boolean isEmbedded() {
        return port == 0;
    }

    String address() {
        return HOST + ":" + port;
    }
}
