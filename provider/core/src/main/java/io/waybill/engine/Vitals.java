package io.waybill.engine;

import io.waybill.admin.Statistics;
import io.waybill.admin.StoreUsage;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Gathers the counters and gauges of the whole queue manager. */
record Vitals(
        String name,
        long startedAtMs,
        Identity identity,
        Catalogue catalogue,
        Clients clients,
        Branches branches,
        Counts acknowledgments,
        Counts deadLetters,
        Reads reads,
        Timers wall) {

    CompletableFuture<Statistics> snapshot() {
        CompletableFuture<StoreUsage> usage = new CompletableFuture<>();
        reads.usage(usage::complete);
        return usage.thenApply(this::with);
    }

    private Statistics with(StoreUsage usage) {
        List<MessageQueue> queues = catalogue.all();
        List<Branch> prepared = branches.prepared();
        long nowMs = wall.nowMs();
        return new Statistics(
                name,
                identity.guid(),
                Instant.ofEpochMilli(startedAtMs),
                Instant.ofEpochMilli(nowMs),
                clients.count(),
                queues.stream().mapToInt(queue -> queue.receivers.size()).sum(),
                queues.size(),
                queues.stream().mapToLong(queue -> queue.messages).sum(),
                queues.stream().mapToLong(queue -> queue.bytes).sum(),
                catalogue.traffic(),
                acknowledgments.toMap(),
                deadLetters.toMap(),
                prepared.size(),
                prepared.stream()
                        .map(branch -> branch.info(nowMs).age())
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                branches.heuristics.all().size(),
                usage);
    }
}
