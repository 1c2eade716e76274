package io.waybill.metrics;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The catalogue of meters. A constant's name is the meter's, after {@code waybill}, with dots for underscores. */
enum Metric {
    UP("1 if the queue manager answered the last reading"),
    UPTIME("seconds", "Time since the queue manager started"),
    CONNECTIONS("Open connections"),
    CONSUMERS("Open consumers"),
    QUEUES("Queues, journals and durable subscriptions"),
    QUEUES_STALLED("Queues whose messages are not moving, by cause"),
    QUEUES_OMITTED("Queues that have no meters of their own"),
    DEPTH("Messages in all queues"),
    SIZE("bytes", "Size of the messages in all queues"),
    TRAFFIC(Kind.COUNTER, null, "Messages that arrived, were consumed, were removed or were redelivered"),
    ACKNOWLEDGMENTS(Kind.COUNTER, null, "Acknowledgments issued, by class"),
    DEAD_LETTERS(Kind.COUNTER, null, "Dead letters made, by class"),
    BRANCHES_PREPARED("Prepared XA branches"),
    BRANCHES_OLDEST("seconds", "Age of the oldest prepared XA branch, or 0"),
    BRANCHES_HEURISTIC("XA branches that an operator decided and nobody has forgotten"),
    STORE_USED("bytes", "Size of the store"),
    STORE_FREE("bytes", "Room left for the store"),
    STORE_RESERVE("bytes", "With less room than this, new messages are refused"),
    STORE_FULL("1 while new messages are refused for lack of room"),
    STORE_SYNCS(Kind.COUNTER, null, "Writes and syncs of the log"),
    STORE_SYNC_TIME(Kind.COUNTER, "seconds", "Time spent writing and syncing the log"),
    STORE_SYNC_LONGEST("seconds", "The longest write and sync since the start"),
    CERTIFICATE_EXPIRY("seconds", "Time until a certificate of this process expires; negative afterwards"),
    QUEUE_DEPTH("Messages in the queue, including delayed and held ones"),
    QUEUE_SIZE("bytes", "Size of the queue's messages"),
    QUEUE_HELD("Messages that consumers and prepared branches hold"),
    QUEUE_CONSUMERS("The queue's consumers"),
    QUEUE_OLDEST("seconds", "How long the oldest message has been deliverable, or 0"),
    QUEUE_PAUSED("1 while the queue is paused"),
    QUEUE_STALLED("1 while messages wait and something keeps them from moving"),
    QUEUE_TRAFFIC(Kind.COUNTER, null, "Messages that arrived, were consumed, were removed or were redelivered"),
    LINK_UP("1 while the link to the peer is open"),
    LINK_OUTGOING("Messages waiting to leave for the peer"),
    LINK_AWAITING("Messages kept until the peer's final word on them"),
    CLUSTER_TERM("Rises with each election"),
    CLUSTER_NODES("Nodes of the replicated group, by role"),
    CLUSTER_BEHIND("Committed log entries that the node is not known to have"),
    CLUSTER_SILENCE("seconds", "Time since the node last answered the leader");

    enum Kind {
        GAUGE,
        COUNTER
    }

    final Kind kind;
    final @Nullable String unit;
    final String description;

    Metric(String description) {
        this(Kind.GAUGE, null, description);
    }

    Metric(String unit, String description) {
        this(Kind.GAUGE, unit, description);
    }

    Metric(Kind kind, @Nullable String unit, String description) {
        this.kind = kind;
        this.unit = unit;
        this.description = description;
    }

    String meterName() {
        return "waybill." + name().toLowerCase(Locale.ROOT).replace('_', '.');
    }
}
