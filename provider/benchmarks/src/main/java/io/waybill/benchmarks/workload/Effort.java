package io.waybill.benchmarks.workload;

/**
 * How long and how large a run is.
 *
 * @param patienceMs how long anything may take that should be prompt
 * @param bodyBytes the size of a body, where the row does not set one
 * @param window how many messages the producers together may be ahead of the consumers
 * @param scale the factor on every count of queued messages, queues, subscriptions and connections
 */
public record Effort(long warmUpMs, long measureMs, long patienceMs, int bodyBytes, int window, double scale) {
    /** Returns this effort with a measuring time that is {@code factor} times as long. */
    public Effort longer(int factor) {
        return new Effort(warmUpMs, measureMs * factor, patienceMs, bodyBytes, window, scale);
    }

    int scaled(int count) {
        return (int) Math.max(2, Math.round(count * scale));
    }
}
