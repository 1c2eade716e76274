package io.waybill.benchmarks;

import io.waybill.benchmarks.provider.Provider;
import io.waybill.benchmarks.workload.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Sets Waybill's figures against one another and against the disk, where a run has both sides. */
final class Findings {
    private final List<String> sentences = new ArrayList<>();

    private Findings() {}

    static List<String> of(Results results, Limits limits) {
        Findings findings = new Findings();
        for (Transport transport : Transport.values()) {
            ToDoubleFunction<Row> ours = row -> results.figure(new Cell(row, transport, Provider.WAYBILL));
            findings.add(
                    "`durable-1` %s reaches %.0f%% of the disk's 1 KiB syncs.",
                    transport, ours.applyAsDouble(Row.DURABLE_1) / limits.syncsOfOneKib());
            findings.add(
                    "Both acknowledgments %s leave %.0f%% of the rate of `tx-100`.",
                    transport, ours.applyAsDouble(Row.ACKS) / ours.applyAsDouble(Row.TX_100));
            findings.add(
                    "From `queues-10` to `queues-1000` %s, a message's cost changes by %+.0f%%.",
                    transport, ours.applyAsDouble(Row.QUEUES_10) / ours.applyAsDouble(Row.QUEUES_1000) - 1);
            findings.add(
                    "From `deep-500k` to `deep-5m` %s, a message's cost changes by %+.0f%%.",
                    transport, ours.applyAsDouble(Row.DEEP_5M) / ours.applyAsDouble(Row.DEEP_500K) - 1);
        }
        return findings.sentences;
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Transport transport, double share) {
        if (!Double.isNaN(share)) {
            sentences.add(String.format(Locale.ROOT, format, transport.phrase, 100 * share));
        }
    }
}
