package io.waybill.benchmarks;

import io.waybill.benchmarks.provider.Provider;
import io.waybill.benchmarks.provider.Setup.Need;
import io.waybill.benchmarks.workload.Effort;
import io.waybill.benchmarks.workload.Row;
import java.util.Locale;

/** One provider's place in one row of a table, and the conditions under which it runs. */
record Cell(Row row, Transport transport, Provider provider) {
    /** Returns a constant's name as the command line and the tables spell it. */
    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String name() {
        return label(row) + "-" + label(transport) + "-" + label(provider);
    }

    boolean applies() {
        boolean ours = provider == Provider.WAYBILL;
        if (transport == Transport.FORWARDED) {
            return provider != Provider.CLASSIC && (row == Row.DURABLE_1 || row == Row.DURABLE_32 || row == Row.TX_100);
        }
        if (transport == Transport.REPLICATED) {
            return provider != Provider.CLASSIC && row.group() == Row.Group.MAIN && row != Row.FIRST;
        }
        return switch (row) {
            case FIRST -> transport == Transport.EMBEDDED;
            case TLS -> transport == Transport.TCP;
            case SPRING, SPRING_JTA -> provider != Provider.CLASSIC;
            case ACKS, QUEUES_10, IDLE -> ours;
            case DEEP_500K, DEEP_5M -> ours && transport == Transport.EMBEDDED;
            case CROWD -> ours && transport == Transport.TCP;
            default -> true;
        };
    }

    /** Returns the cell whose trials give this one's figure. Waybill has no lax way to acknowledge. */
    Cell measuredAs() {
        if (provider != Provider.WAYBILL) {
            return this;
        }
        return switch (row) {
            case AUTO_ACK_LAX -> in(Row.AUTO_ACK);
            case CLIENT_ACK_LAX -> in(Row.CLIENT_ACK);
            default -> this;
        };
    }

    /** Returns how many JVMs its brokers have to themselves. */
    int brokers() {
        return switch (transport) {
            case EMBEDDED -> 0;
            case TCP -> 1;
            case FORWARDED -> 2;
            case REPLICATED -> provider == Provider.WAYBILL ? 3 : 2;
        };
    }

    Cell in(Row other) {
        return new Cell(other, transport, provider);
    }

    Need need() {
        if (transport == Transport.FORWARDED) {
            return Need.FORWARDING;
        }
        return switch (row) {
            case ASYNC -> Need.ASYNC_SEND;
            case AUTO_ACK, CLIENT_ACK -> Need.STRICT_ACKNOWLEDGMENTS;
            case SPRING_JTA -> Need.CONSUMER_FOR_EACH_MESSAGE;
            case CONNECT -> Need.USERS;
            case TLS -> Need.TLS;
            case CROWD -> Need.SOCKET_FOR_EACH_CONNECTION;
            default -> Need.NOTHING;
        };
    }

    /** Returns the heap of the JVM that holds the broker. */
    String brokerHeap(String usual) {
        return switch (row) {
            case DEEP_500K, DEEP_5M -> "256m";
            case CROWD -> "512m";
            default -> usual;
        };
    }

    /** Latency has to meet checkpoints, and idle time is counted in coarse ticks, so both are measured for longer. */
    Effort effort(Effort usual) {
        return switch (row) {
            case LATENCY -> usual.longer(12);
            case IDLE -> usual.longer(4);
            default -> usual;
        };
    }
}
