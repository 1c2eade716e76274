package io.waybill.metrics;

import io.micrometer.core.instrument.Tags;
import io.waybill.MessageClass;
import io.waybill.admin.ClusterInfo;
import io.waybill.admin.PeerInfo;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Stall;
import io.waybill.admin.Statistics;
import io.waybill.admin.StoreUsage;
import io.waybill.admin.Traffic;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a reading into one number for each meter. */
final class Samples {
    /** The most queues, and the most peers, that have meters of their own. */
    static final int MOST_NAMES = 200;

    record Series(Metric metric, Tags tags) {}

    private static final Comparator<QueueStatus> MOST_TELLING_FIRST = Comparator.comparingLong(QueueStatus::messages)
            .thenComparingLong(queue -> queue.traffic().arrived())
            .reversed();

    private final Map<Series, Double> values = new LinkedHashMap<>();

    private Samples() {}

    static Map<Series, Double> of(Reading reading, Map<String, Instant> certificates) {
        Samples samples = new Samples();
        samples.put(Metric.UP, Tags.empty(), reading.failure() == null);
        certificates.forEach((setting, expiry) -> samples.put(
                Metric.CERTIFICATE_EXPIRY, Tags.of("setting", setting), Duration.between(Instant.now(), expiry)));
        if (reading.failure() == null) {
            samples.queues(reading.queues());
        }
        if (reading.statistics() != null) {
            samples.totals(reading.statistics());
            samples.store(reading.statistics().store());
        }
        reading.peers().stream()
                .sorted(Comparator.comparingLong(PeerInfo::outgoing).reversed())
                .limit(MOST_NAMES)
                .forEach(samples::link);
        if (!reading.cluster().nodes().isEmpty()) {
            samples.cluster(reading.cluster());
        }
        return samples.values;
    }

    private void totals(Statistics all) {
        Tags none = Tags.empty();
        put(Metric.UPTIME, none, Duration.between(all.startedAt(), all.at()));
        put(Metric.CONNECTIONS, none, all.connections());
        put(Metric.CONSUMERS, none, all.consumers());
        put(Metric.DEPTH, none, all.messages());
        put(Metric.SIZE, none, all.bytes());
        put(Metric.BRANCHES_PREPARED, none, all.preparedBranches());
        put(Metric.BRANCHES_OLDEST, none, all.oldestPrepared());
        put(Metric.BRANCHES_HEURISTIC, none, all.heuristicBranches());
        traffic(Metric.TRAFFIC, none, all.traffic());
        // Every class starts at 0, or a rate would miss its first message.
        for (MessageClass each : MessageClass.values()) {
            Tags tags = Tags.of("class", each.name());
            if (each != MessageClass.NORMAL && each != MessageClass.REPORT) {
                put(Metric.ACKNOWLEDGMENTS, tags, all.acknowledgments().getOrDefault(each, 0L));
            }
            if (each.isNegative()) {
                put(Metric.DEAD_LETTERS, tags, all.deadLetters().getOrDefault(each, 0L));
            }
        }
    }

    private void store(StoreUsage store) {
        Tags none = Tags.empty();
        put(Metric.STORE_USED, none, store.usedBytes());
        put(Metric.STORE_FREE, none, store.freeBytes());
        put(Metric.STORE_RESERVE, none, store.reserveBytes());
        put(Metric.STORE_FULL, none, store.full() != null);
        put(Metric.STORE_SYNCS, none, store.syncs());
        put(Metric.STORE_SYNC_TIME, none, store.syncTime());
        put(Metric.STORE_SYNC_LONGEST, none, store.longestSync());
    }

    private void queues(List<QueueStatus> queues) {
        put(Metric.QUEUES, Tags.empty(), queues.size());
        put(Metric.QUEUES_OMITTED, Tags.empty(), Math.max(0, queues.size() - MOST_NAMES));
        for (Stall.Cause cause : Stall.Cause.values()) {
            long stalled = queues.stream()
                    .map(QueueStatus::stall)
                    .filter(stall -> stall != null && stall.cause() == cause)
                    .count();
            put(Metric.QUEUES_STALLED, Tags.of("cause", word(cause)), stalled);
        }
        queues.stream().sorted(MOST_TELLING_FIRST).limit(MOST_NAMES).forEach(this::queue);
    }

    private void queue(QueueStatus queue) {
        Tags tags = Tags.of("queue", queue.name(), "purpose", word(queue.purpose()));
        put(Metric.QUEUE_DEPTH, tags, queue.messages());
        put(Metric.QUEUE_SIZE, tags, queue.bytes());
        put(Metric.QUEUE_HELD, tags, queue.held());
        put(Metric.QUEUE_CONSUMERS, tags, queue.consumers());
        put(Metric.QUEUE_OLDEST, tags, queue.oldestAge());
        put(Metric.QUEUE_PAUSED, tags, queue.paused());
        put(Metric.QUEUE_STALLED, tags, queue.stall() != null);
        traffic(Metric.QUEUE_TRAFFIC, Tags.of("queue", queue.name()), queue.traffic());
    }

    private void traffic(Metric metric, Tags tags, Traffic traffic) {
        put(metric, tags.and("event", "arrived"), traffic.arrived());
        put(metric, tags.and("event", "consumed"), traffic.consumed());
        put(metric, tags.and("event", "removed"), traffic.removed());
        put(metric, tags.and("event", "redelivered"), traffic.redelivered());
    }

    private void link(PeerInfo peer) {
        Tags tags = Tags.of("peer", peer.name());
        if (peer.state() != PeerInfo.State.ROUTED) {
            put(Metric.LINK_UP, tags, peer.state() == PeerInfo.State.UP);
        }
        put(Metric.LINK_OUTGOING, tags, peer.outgoing());
        put(Metric.LINK_AWAITING, tags, peer.awaiting());
    }

    private void cluster(ClusterInfo cluster) {
        put(Metric.CLUSTER_TERM, Tags.empty(), cluster.term());
        for (ClusterInfo.Role role : ClusterInfo.Role.values()) {
            long nodes =
                    cluster.nodes().stream().filter(node -> node.role() == role).count();
            put(Metric.CLUSTER_NODES, Tags.of("role", word(role)), nodes);
        }
        for (ClusterInfo.Node node : cluster.nodes()) {
            put(Metric.CLUSTER_BEHIND, Tags.of("node", node.name()), node.entriesBehind());
            put(Metric.CLUSTER_SILENCE, Tags.of("node", node.name()), Duration.ofMillis(node.silentMs()));
        }
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private void put(Metric metric, Tags tags, long value) {
        values.put(new Series(metric, tags), (double) value);
    }

    private void put(Metric metric, Tags tags, boolean holds) {
        put(metric, tags, holds ? 1 : 0);
    }

    private void put(Metric metric, Tags tags, @Nullable Duration time) {
        Duration known = Objects.requireNonNullElse(time, Duration.ZERO);
        values.put(new Series(metric, tags), known.toSeconds() + known.toNanosPart() / 1e9);
    }
}
