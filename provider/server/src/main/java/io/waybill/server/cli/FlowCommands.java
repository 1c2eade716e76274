package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.admin.ConsumerInfo;
import io.waybill.admin.QueueDetail;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Stall;
import io.waybill.error.Text;
import io.waybill.server.view.Fields;
import io.waybill.server.view.Json;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The verbs that show why a queue is stuck, and stop or start its flow. */
final class FlowCommands {
    private FlowCommands() {}

    @Command(
            name = "show",
            description = "Show a queue's rates, its consumers, what they hold, and why it is stuck.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill queue show orders"})
    static final class Show extends QueueCommands.AdminVerb {
        private static final int HELD_SHOWN = 10;

        @Parameters(index = "0", paramLabel = "NAME", description = "The queue.")
        String name = "";

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            QueueDetail detail = admin.queueDetail(name);
            if (json) {
                terminal.print(Json.write(Fields.of(detail)));
                return;
            }
            summary(detail.status()).print(terminal);
            if (!detail.consumers().isEmpty()) {
                Table consumers = new Table("CONSUMER", "HOLDS", "USER", "CLIENT ID", "ADDRESS", "SELECTOR");
                for (ConsumerInfo consumer : detail.consumers()) {
                    consumers.add(
                            consumer.id() + (consumer.closed() ? " (closed)" : ""),
                            consumer.held(),
                            Words.orDash(consumer.user()),
                            Words.orDash(consumer.clientId()),
                            Words.orDash(consumer.address()),
                            Words.orDash(consumer.selector()));
                }
                terminal.print("");
                consumers.print(terminal);
            }
            if (!detail.held().isEmpty()) {
                Table held = new Table("FIRST HELD", "ARRIVED", "STATE");
                detail.held().stream()
                        .limit(HELD_SHOWN)
                        .forEach(sighting ->
                                held.add(sighting.messageId(), Words.time(sighting.arrivedAt()), Words.of(sighting)));
                terminal.print("");
                held.print(terminal);
            }
        }

        private static Table summary(QueueStatus queue) {
            Table table = new Table("Queue", queue.name() + (queue.paused() ? " (paused)" : ""));
            table.add("Messages", queue.messages() + " (" + Words.size(queue.bytes()) + "), " + queue.held() + " held");
            table.add("Oldest", Words.age(queue.oldestAge()));
            table.add("Last minute", Words.of(queue.lastMinute()));
            table.add("Since start", Words.of(queue.traffic()));
            Stall stall = queue.stall();
            if (stall != null) {
                table.add("Stuck", stall.explanation());
            }
            return table;
        }
    }

    @Command(
            name = "pause",
            description = "Stop a queue from handing out messages, across restarts too. Sends and timers go on.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill queue pause orders"})
    static final class Pause extends QueueCommands.AdminVerb {
        @Parameters(index = "0", paramLabel = "NAME", description = "The queue.")
        String name = "";

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            admin.pauseQueue(name);
            report(terminal, "Paused " + Text.quote(name) + ".", Map.of("paused", name));
        }
    }

    @Command(
            name = "resume",
            description = "Let a paused queue hand out messages again.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill queue resume orders"})
    static final class Resume extends QueueCommands.AdminVerb {
        @Parameters(index = "0", paramLabel = "NAME", description = "The queue.")
        String name = "";

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            admin.resumeQueue(name);
            report(terminal, "Resumed " + Text.quote(name) + ".", Map.of("resumed", name));
        }
    }

    @Command(
            name = "drop-consumer",
            description = "End a consumer, and deliver what it holds again.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill queue drop-consumer orders 17"})
    static final class DropConsumer extends QueueCommands.AdminVerb {
        @Parameters(index = "0", paramLabel = "NAME", description = "The queue.")
        String name = "";

        @Parameters(index = "1", paramLabel = "CONSUMER", description = "Its number, from 'queue show'.")
        long consumer;

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            admin.dropConsumer(name, consumer);
            report(
                    terminal,
                    "Dropped consumer " + consumer + " of " + Text.quote(name) + ".",
                    Map.of("dropped", consumer));
        }
    }
}
