package io.waybill.server.cli;

import io.waybill.cluster.Node;
import io.waybill.cluster.NodeSettings;
import io.waybill.error.Refusal;
import io.waybill.manager.QueueManager;
import io.waybill.server.configuration.Configuration;
import io.waybill.server.monitoring.Standing;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * What {@code serve} runs: a queue manager by itself, or one node of a replicated group.
 *
 * @param stopped completes with the reason once it has released its files
 */
record Served(
        InetSocketAddress address, CompletableFuture<Refusal> stopped, Runnable stop, Supplier<Standing> standing) {
    static Served start(Configuration configuration) {
        if (NodeSettings.areIn(configuration.settings())) {
            Node node = Node.start(configuration.url(), InstantSource.system());
            return new Served(
                    node.listeningOn(),
                    node.stopped(),
                    node::close,
                    () -> new Standing(node.leading(), node.follows(), node.describe()));
        }
        QueueManager manager = QueueManager.open(configuration.url());
        return new Served(
                Objects.requireNonNull(manager.listeningOn()),
                manager.stopped(),
                manager::close,
                () -> Standing.of(manager));
    }
}
