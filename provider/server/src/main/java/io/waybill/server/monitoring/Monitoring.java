package io.waybill.server.monitoring;

import io.waybill.Admin;
import io.waybill.error.ErrorCode;
import io.waybill.jms.ClientOptions;
import io.waybill.jms.WaybillAdmin;
import io.waybill.jms.message.Messages;
import io.waybill.manager.QueueManager;
import io.waybill.metrics.Certificates;
import io.waybill.metrics.Monitor;
import io.waybill.security.Users;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import jakarta.jms.JMSException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Watches the queue manager of this process, which comes and goes if the process is a node of a group. */
public final class Monitoring implements AutoCloseable {
    private static final ClientOptions OPTIONS = new ClientOptions(true, 0, new Messages(List.of()), null);

    private final Settings settings;
    private final Monitor monitor = new Monitor(() -> admin(Users.SERVER), Monitor.INTERVAL);
    private final History history = new History();
    private final Certificates certificates;
    private volatile Supplier<Standing> standing = () -> Standing.STARTING;
    private @Nullable Exposition exposition;
    private @Nullable Beans beans;

    public Monitoring(Settings settings) {
        this.settings = settings;
        this.certificates = new Certificates(settings);
        monitor.listen(history::add);
    }

    /** Begins to take readings, now that the server has started. */
    public void watch(Supplier<Standing> server) {
        standing = server;
        monitor.start();
    }

    /** Registers beans with the platform's MBean server. That opens no port. */
    public void offerToJmx() {
        Beans offered = new Beans(this, monitor);
        synchronized (this) {
            beans = offered;
        }
    }

    /** Connects as a user whom the caller has identified, or fails if this process is not serving. */
    public Admin admin(@Nullable String user) throws JMSException {
        Standing now = standing.get();
        QueueManager manager = now.manager();
        if (manager == null) {
            throw new JMSException(
                    "This server is not running the queue manager. " + now.description()
                            + (now.following() ? " Use the leader's console." : ""),
                    ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.name());
        }
        return new WaybillAdmin(manager.vouching(), user, null, OPTIONS, closed -> {});
    }

    /** Returns whether its queue manager answers, or it is a node that follows a leader. */
    public boolean isReady() {
        Standing now = standing.get();
        return now.manager() == null
                ? now.following()
                : monitor.latest().failure() == null || monitor.refresh().failure() == null;
    }

    /** Returns the names of the queue manager and of this node, either of which may be empty. */
    public Map<String, String> names() {
        return Map.of("name", settings.get(Setting.NAME), "node", settings.get(Setting.NODE));
    }

    public Map<String, Instant> certificates() {
        return certificates.expiries();
    }

    public List<History.Point> history() {
        return history.points();
    }

    /** Takes a reading, and returns all meters in Prometheus's text format. */
    public String scrape() {
        Exposition present = exposition();
        monitor.refresh();
        return present.text();
    }

    /** A server that nobody scrapes never loads Micrometer. */
    private synchronized Exposition exposition() {
        if (exposition == null) {
            exposition = new Exposition(monitor, settings, this::isReady);
        }
        return exposition;
    }

    @Override
    public synchronized void close() {
        monitor.close();
        if (beans != null) {
            beans.close();
        }
        if (exposition != null) {
            exposition.close();
        }
    }
}
