package io.waybill.server.console;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.socket.Tls;
import io.waybill.server.configuration.ConsoleSettings;
import io.waybill.server.monitoring.Monitoring;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** The server's HTTP port. */
public final class Console implements AutoCloseable {
    /** The JDK's server takes these only as system properties. Without them, a silent client keeps a thread for ever. */
    private static final Map<String, String> LIMITS = Map.of(
            "jdk.httpserver.maxConnections", "512",
            "sun.net.httpserver.maxReqTime", "15",
            "sun.net.httpserver.maxReqHeaderSize", "65536",
            "sun.net.httpserver.nodelay", "true");

    private final HttpServer server;
    private final ConsoleSettings settings;
    private final Logins logins;
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "waybill-console");
        thread.setDaemon(true);
        return thread;
    });

    private Console(HttpServer server, ConsoleSettings settings, Monitoring monitoring, Consumer<String> nextLinks) {
        this.server = server;
        this.settings = settings;
        this.logins = new Logins(settings.users(), InstantSource.system(), () -> nextLinks.accept(link()));
        server.createContext("/", new Routes(new Gate(settings), logins, monitoring));
        server.setExecutor(threads);
        server.start();
    }

    /**
     * Listens. Each time that the one-time link is used, {@code nextLinks} is told of the one that replaces it.
     *
     * @throws Refusal if a port that was chosen is taken
     */
    public static Console open(ConsoleSettings settings, Monitoring monitoring, Consumer<String> nextLinks)
            throws IOException {
        LIMITS.forEach(System.getProperties()::putIfAbsent);
        return new Console(bind(settings), settings, monitoring, nextLinks);
    }

    private static HttpServer bind(ConsoleSettings settings) throws IOException {
        Tls tls = settings.tls();
        HttpServer server = tls == null ? HttpServer.create() : secure(tls, settings.needsCertificate());
        InetSocketAddress wanted = settings.address();
        try {
            server.bind(wanted, 0);
        } catch (BindException taken) {
            if (!settings.mayMove()) {
                server.stop(0);
                throw new Refusal(
                        ErrorCode.BAD_SETTING,
                        "The console cannot listen on "
                                + new WaybillUrl.Endpoint(wanted.getHostString(), wanted.getPort()) + ": "
                                + taken.getMessage() + ". Stop what uses the port, or change the setting 'console'.",
                        taken);
            }
            server.bind(new InetSocketAddress(wanted.getAddress(), 0), 0);
        }
        return server;
    }

    private static HttpServer secure(Tls tls, boolean asksForCertificate) throws IOException {
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new Handshakes(tls, asksForCertificate));
        return server;
    }

    /** Returns the address of the first page, with a one-time login if there are no users. */
    public String link() {
        InetSocketAddress address = settings.address();
        String host = address.getAddress().isAnyLocalAddress() ? "localhost" : address.getHostString();
        String ticket = logins.ticket();
        return (settings.tls() == null ? "http://" : "https://")
                + new WaybillUrl.Endpoint(host, server.getAddress().getPort()) + "/"
                + (ticket == null ? "" : "#login=" + ticket);
    }

    /** Tells a person where it is. */
    public String announcement() {
        int wanted = settings.address().getPort();
        return (wanted == 0 || wanted == server.getAddress().getPort() ? "" : "Port " + wanted + " is taken. ")
                + (logins.ticket() == null ? "The console is at " : "Open the console with this one-time link: ")
                + link();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
