package io.waybill.network.socket;

import io.netty.handler.ssl.SslHandler;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executor;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;

/** One end's TLS settings. Each new connection gets the files as they are now. Safe for any thread. */
public final class Tls {
    /** The settings that name one end's files. */
    public record Sources(Setting<String> certificate, Setting<String> key, Setting<String> trust) {
        static final Sources OF_CLIENTS = new Sources(Setting.TLS_CERTIFICATE, Setting.TLS_KEY, Setting.TLS_TRUST);

        public List<Setting<String>> all() {
            return List.of(certificate, key, trust);
        }
    }

    private final Settings settings;
    private final Sources sources;
    private String loadedVersion;
    private SSLContext context;

    /** Reads the files, or throws a {@code BAD_SETTING} refusal that names the one at fault. */
    public Tls(Settings settings) {
        this(settings, Sources.OF_CLIENTS);
    }

    public Tls(Settings settings, Sources sources) {
        this.sources = sources;
        this.settings = settings;
        loadedVersion = version();
        context = load();
    }

    public static String[] protocols() {
        return new String[] {"TLSv1.3", "TLSv1.2"};
    }

    /** Returns whether the settings name any file for TLS. */
    public static boolean isConfigured(Settings settings) {
        for (Setting<String> file : Sources.OF_CLIENTS.all()) {
            if (!settings.get(file).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Returns when the chain in the file that {@code certificate} names stops being valid, or throws a refusal. */
    public static Instant expiry(Settings settings, Setting<String> certificate) {
        return new KeyFiles(settings, new Sources(certificate, certificate, certificate)).expiry();
    }

    /** Returns a handler that accepts only a certificate for {@code host}. */
    public SslHandler client(String host, int port) {
        SSLEngine engine = current().createSSLEngine(host, port);
        engine.setUseClientMode(true);
        engine.setSSLParameters(checkingHost(engine.getSSLParameters()));
        return handler(engine, Runnable::run);
    }

    /** Returns a handler that does its slow arithmetic on {@code handshakes}, and demands a certificate if any is trusted. */
    public SslHandler server(Executor handshakes) {
        SSLEngine engine = current().createSSLEngine();
        engine.setUseClientMode(false);
        engine.setNeedClientAuth(!settings.get(sources.trust()).isEmpty());
        return handler(engine, handshakes);
    }

    /** Secures a blocking socket that has connected to {@code host}, as {@link #client} would. */
    public Socket clientOver(Socket plain, String host) throws IOException {
        SSLSocket socket = (SSLSocket) current().getSocketFactory().createSocket(plain, host, plain.getPort(), true);
        socket.setSSLParameters(checkingHost(socket.getSSLParameters()));
        socket.setEnabledProtocols(protocols());
        return socket;
    }

    /** Secures a blocking socket that was accepted, and demands a certificate. */
    public Socket serverOver(Socket plain) throws IOException {
        SSLSocket socket = (SSLSocket) current().getSocketFactory().createSocket(plain, null, true);
        socket.setNeedClientAuth(true);
        socket.setEnabledProtocols(protocols());
        return socket;
    }

    private static SSLParameters checkingHost(SSLParameters parameters) {
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        return parameters;
    }

    private static SslHandler handler(SSLEngine engine, Executor handshakes) {
        engine.setEnabledProtocols(protocols());
        SslHandler handler = new SslHandler(engine, handshakes);
        // The wait for the greeting covers the handshake.
        handler.setHandshakeTimeoutMillis(0);
        return handler;
    }

    /** Returns a context with the files as they are now. */
    public synchronized SSLContext current() {
        String version = version();
        if (!version.equals(loadedVersion)) {
            loadedVersion = version;
            try {
                context = load();
            } catch (Refusal | IllegalArgumentException halfWritten) {
                System.getLogger(Tls.class.getName())
                        .log(
                                System.Logger.Level.WARNING,
                                "The earlier TLS files stay in use. " + halfWritten.getMessage());
            }
        }
        return context;
    }

    private String version() {
        StringBuilder version = new StringBuilder();
        for (Setting<String> file : sources.all()) {
            String path = settings.get(file);
            try {
                if (!path.isEmpty()) {
                    BasicFileAttributes seen = Files.readAttributes(Path.of(path), BasicFileAttributes.class);
                    version.append(seen.fileKey())
                            .append(seen.lastModifiedTime())
                            .append(seen.size());
                }
            } catch (IOException | InvalidPathException missing) {
                version.append("missing");
            }
        }
        return version.toString();
    }

    private SSLContext load() {
        KeyFiles files = new KeyFiles(settings, sources);
        KeyManager[] keys = files.keyManagers();
        TrustManager[] trust = files.trustManagers();
        try {
            SSLContext loaded = SSLContext.getInstance("TLS");
            loaded.init(keys, trust, null);
            return loaded;
        } catch (GeneralSecurityException failure) {
            throw new Refusal(ErrorCode.BAD_SETTING, "This Java runtime cannot set up TLS: " + failure, failure);
        }
    }
}
