package io.waybill.benchmarks;

import io.waybill.benchmarks.provider.Provider;
import io.waybill.benchmarks.workload.Outcome;
import io.waybill.benchmarks.workload.Row;
import java.util.Map;

/** One row's outcomes over one transport. */
record Line(Row row, Transport transport, Map<Provider, Outcome> outcomes) {
    /** Returns how many times better Waybill is than the better peer, or NaN if either side has no figure. */
    double ratio() {
        Outcome ours = outcomes.get(Provider.WAYBILL);
        if (ours == null) {
            return Double.NaN;
        }
        return outcomes.entrySet().stream()
                .filter(peer ->
                        peer.getKey() != Provider.WAYBILL && peer.getValue().isMeasured())
                .mapToDouble(peer -> peer.getValue().figure())
                .map(theirs -> row.isRate() ? ours.figure() / theirs : theirs / ours.figure())
                .min()
                .orElse(Double.NaN);
    }

    boolean hasRatio() {
        return !Double.isNaN(ratio());
    }
}
