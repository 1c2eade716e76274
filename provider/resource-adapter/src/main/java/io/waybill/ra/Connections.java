package io.waybill.ra;

import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.managed.RecoveryResource;
import io.waybill.manager.QueueManager;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** All that one adapter has open: connections, resources for recovery, and embedded queue managers. */
final class Connections {
    private static final long CLOSE_WAIT_MS = 10_000;

    private final Set<PhysicalConnection> open = new HashSet<>();
    private final Map<String, RecoveryResource> recoveries = new HashMap<>();
    private final Map<String, QueueManager> embedded = new HashMap<>();
    private final Map<String, Object> claims = new ConcurrentHashMap<>();
    private boolean closed;

    /** Without this, a queue manager would stop whenever a pool ran empty. */
    synchronized void keepEmbeddedOpen(WaybillUrl url) {
        String location = url.scheme() + url.location();
        QueueManager kept = embedded.get(location);
        if (url.scheme().isEmbedded() && !closed && (kept == null || !kept.isRunning())) {
            embedded.put(location, QueueManager.open(url));
        }
    }

    /** Connects. A client id has one holder at a time, so all who ask for the same one share a connection. */
    PhysicalConnection acquire(WaybillUrl url) throws JMSException {
        String clientId = url.settings().get(Setting.CLIENT_ID);
        if (clientId.isEmpty()) {
            return connect(url);
        }
        synchronized (claims.computeIfAbsent(clientId, id -> new Object())) {
            PhysicalConnection present = share(url);
            return present != null ? present : connect(url);
        }
    }

    private synchronized @Nullable PhysicalConnection share(WaybillUrl url) {
        for (PhysicalConnection connection : open) {
            if (connection.share(url)) {
                return connection;
            }
        }
        return null;
    }

    private PhysicalConnection connect(WaybillUrl url) throws JMSException {
        try {
            keepEmbeddedOpen(url);
        } catch (Refusal refusal) {
            throw JmsErrors.translate(refusal);
        }
        PhysicalConnection connection = new PhysicalConnection(url, this::forget);
        synchronized (this) {
            if (!closed) {
                open.add(connection);
                return connection;
            }
        }
        connection.close();
        throw new jakarta.jms.IllegalStateException("Waybill's resource adapter has stopped.");
    }

    private synchronized void forget(PhysicalConnection connection) {
        open.remove(connection);
    }

    synchronized RecoveryResource recovery(WaybillUrl url) {
        RecoveryResource resource = recoveries.computeIfAbsent(url.withSecrets(), key -> new RecoveryResource(url));
        if (closed) {
            resource.close();
        }
        return resource;
    }

    /** Closes everything. A bean that never returns keeps its connection, but does not hold up the container. */
    void close() {
        List<PhysicalConnection> left;
        List<RecoveryResource> resources;
        List<QueueManager> managers;
        synchronized (this) {
            closed = true;
            left = List.copyOf(open);
            resources = List.copyOf(recoveries.values());
            managers = List.copyOf(embedded.values());
        }
        Background.start("waybill-adapter-stop", () -> left.forEach(PhysicalConnection::close))
                .await(CLOSE_WAIT_MS);
        resources.forEach(RecoveryResource::close);
        managers.forEach(QueueManager::close);
    }
}
