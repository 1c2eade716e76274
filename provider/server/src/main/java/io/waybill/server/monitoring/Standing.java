package io.waybill.server.monitoring;

import io.waybill.manager.QueueManager;
import org.jspecify.annotations.Nullable;

/**
 * What a server is doing at one moment.
 *
 * @param manager the queue manager, if this process runs it now
 * @param following whether it is a node whose group has another leader
 * @param description a sentence for a person
 */
public record Standing(@Nullable QueueManager manager, boolean following, String description) {
    static final Standing STARTING = new Standing(null, false, "It is opening its data directory.");

    public static Standing of(QueueManager manager) {
        return manager.isRunning()
                ? new Standing(manager, false, "It is running.")
                : new Standing(null, false, "It has stopped.");
    }
}
