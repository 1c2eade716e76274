package io.waybill.server.monitoring;

import static java.util.stream.Collectors.toMap;

import io.waybill.MessageClass;
import io.waybill.admin.ClusterInfo;
import io.waybill.admin.PeerInfo;
import io.waybill.admin.Statistics;
import io.waybill.metrics.Monitor;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Shows the latest reading of the queue manager. */
record QueueManagerBean(Monitoring monitoring, Monitor monitor) implements QueueManagerMXBean {
    @Override
    public boolean isUp() {
        return monitor.latest().failure() == null;
    }

    @Override
    public boolean isReady() {
        return monitoring.isReady();
    }

    @Override
    public int getConnections() {
        return (int) figure(Statistics::connections);
    }

    @Override
    public int getConsumers() {
        return (int) figure(Statistics::consumers);
    }

    @Override
    public long getMessages() {
        return figure(Statistics::messages);
    }

    @Override
    public long getBytes() {
        return figure(Statistics::bytes);
    }

    @Override
    public long getArrived() {
        return figure(all -> all.traffic().arrived());
    }

    @Override
    public long getConsumed() {
        return figure(all -> all.traffic().consumed());
    }

    @Override
    public Map<String, Long> getAcknowledgments() {
        return byClass(Statistics::acknowledgments);
    }

    @Override
    public Map<String, Long> getDeadLetters() {
        return byClass(Statistics::deadLetters);
    }

    @Override
    public int getPreparedBranches() {
        return (int) figure(Statistics::preparedBranches);
    }

    @Override
    public long getOldestPreparedMillis() {
        return figure(all ->
                Objects.requireNonNullElse(all.oldestPrepared(), Duration.ZERO).toMillis());
    }

    @Override
    public long getStoreUsedBytes() {
        return figure(all -> all.store().usedBytes());
    }

    @Override
    public long getStoreFreeBytes() {
        return figure(all -> all.store().freeBytes());
    }

    @Override
    public boolean isStoreFull() {
        return figure(all -> all.store().full() == null ? 0 : 1) == 1;
    }

    @Override
    public long getSyncs() {
        return figure(all -> all.store().syncs());
    }

    @Override
    public long getSyncMillis() {
        return figure(all -> all.store().syncTime().toMillis());
    }

    @Override
    public Map<String, Long> getCertificateDays() {
        return monitoring.certificates().entrySet().stream()
                .collect(toMap(
                        Map.Entry::getKey,
                        expiry -> Duration.between(Instant.now(), expiry.getValue())
                                .toDays()));
    }

    @Override
    public Map<String, String> getLinks() {
        return monitor.latest().peers().stream()
                .collect(toMap(PeerInfo::name, peer -> peer.state().name()));
    }

    @Override
    public Map<String, String> getNodes() {
        return monitor.latest().cluster().nodes().stream()
                .collect(toMap(ClusterInfo.Node::name, node -> node.role().name()));
    }

    private long figure(ToLongFunction<Statistics> which) {
        Statistics all = monitor.latest().statistics();
        return all == null ? 0 : which.applyAsLong(all);
    }

    private Map<String, Long> byClass(Function<Statistics, Map<MessageClass, Long>> which) {
        Statistics all = monitor.latest().statistics();
        return all == null
                ? Map.of()
                : which.apply(all).entrySet().stream()
                        .collect(toMap(count -> count.getKey().name(), Map.Entry::getValue));
    }
}
