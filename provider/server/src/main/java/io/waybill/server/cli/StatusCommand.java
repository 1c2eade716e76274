package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Statistics;
import io.waybill.admin.StoreUsage;
import io.waybill.error.Text;
import io.waybill.server.view.Fields;
import io.waybill.server.view.Json;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import picocli.CommandLine.Command;

/** Shows the whole queue manager at a glance. */
@Command(
        name = "status",
        description = "Show totals, the disk, prepared branches and stuck queues.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill status", "  waybill status --json"})
final class StatusCommand extends QueueCommands.AdminVerb {
    private static final int STUCK_SHOWN = 20;

    @Override
    void run(Terminal terminal, Admin admin) throws JMSException, IOException {
        Statistics now = admin.statistics();
        if (json) {
            terminal.print(Json.write(Fields.of(now)));
            return;
        }
        Table table = new Table("Queue manager", (now.name() + " " + now.guid()).strip());
        table.add("Up", Words.age(Duration.between(now.startedAt(), now.at())));
        table.add("Clients", "connections: " + now.connections() + ", consumers: " + now.consumers());
        table.add("Messages", now.messages() + " (" + Words.size(now.bytes()) + ") in " + now.queues() + " queues");
        table.add("Since start", Words.of(now.traffic()));
        now.deadLetters().forEach((messageClass, count) -> table.add("Dead letters", count + " " + messageClass));
        table.add(
                "XA branches",
                now.preparedBranches() + " prepared"
                        + (now.oldestPrepared() == null ? "" : ", the oldest for " + Words.age(now.oldestPrepared()))
                        + ", " + now.heuristicBranches() + " heuristic");
        addStore(table, now.store());
        List<QueueStatus> stuck = new ArrayList<>(admin.queueStatuses());
        stuck.removeIf(queue -> queue.stall() == null);
        stuck.sort(Comparator.comparingLong(QueueStatus::messages).reversed());
        for (QueueStatus queue : stuck.subList(0, Math.min(stuck.size(), STUCK_SHOWN))) {
            table.add(
                    "Stuck",
                    Text.quote(queue.name()) + ", " + messages(queue.messages()) + ": "
                            + Objects.requireNonNull(queue.stall()).explanation());
        }
        if (stuck.size() > STUCK_SHOWN) {
            table.add("Stuck", (stuck.size() - STUCK_SHOWN) + " more. See 'waybill queue list'.");
        }
        table.print(terminal);
    }

    private static void addStore(Table table, StoreUsage store) {
        table.add(
                "Disk",
                Words.size(store.usedBytes()) + " used, " + Words.size(store.freeBytes()) + " free, "
                        + Words.size(store.reserveBytes()) + " reserved");
        if (store.syncs() > 0) {
            table.add(
                    "Syncs",
                    String.format(
                            Locale.ROOT,
                            "%d, mean %.2f ms, longest %.2f ms",
                            store.syncs(),
                            store.syncTime().toNanos() / 1e6 / store.syncs(),
                            store.longestSync().toNanos() / 1e6));
        }
        if (store.full() != null) {
            table.add("Refusing sends", store.full());
        }
    }
}
