package io.waybill.server.cli;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.admin.Selection;
import io.waybill.message.Headers;
import io.waybill.selector.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which messages a replay, move or discard takes. All the conditions must hold. */
final class SelectionOptions {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue that the messages are in.")
    String queue = "";

    @Option(names = "--selector", paramLabel = "SQL", order = 1, description = "Only messages that match.")
    @Nullable
    String selector;

    @Option(names = "--id", paramLabel = "ID", order = 2, description = "Only the message with this id.")
    @Nullable
    String id;

    @Option(
            names = "--destination",
            paramLabel = "NAME",
            order = 3,
            description = "Only those sent to this queue or topic.")
    @Nullable
    String destination;

    @Option(
            names = "--class",
            paramLabel = "CLASS",
            order = 4,
            description = "Only this class, such as NACK_RECEIVE_REJECTED.")
    @Nullable
    MessageClass messageClass;

    @Option(names = "--reason", paramLabel = "TEXT", order = 5, description = "Only those whose reason contains this.")
    @Nullable
    String reason;

    @Option(names = "--older-than", paramLabel = "TIME", order = 6, description = "Only those in QUEUE for this long.")
    Duration olderThan = Duration.ZERO;

    @Option(names = "--limit", paramLabel = "N", order = 7, description = "Take at most N messages.")
    @Nullable
    Long limit;

    @Option(names = "--rate", paramLabel = "N", order = 8, description = "Take at most N messages a second.")
    @Nullable
    Integer rate;

    @Option(names = "--dry-run", order = 9, description = "Count, and change nothing.")
    boolean dryRun;

    Selection selection() {
        MessageVerb.require(
                (limit == null || limit > 0) && (rate == null || rate > 0), "--limit and --rate take a number from 1.");
        // An unset variable in a script must not widen a discard to the whole queue.
        MessageVerb.require(
                Stream.of(selector, id, destination, reason).noneMatch(given -> given != null && given.isBlank()),
                "A condition is empty. Leave the option out to take every message.");
        return new Selection(
                queue,
                String.join(" AND ", conditions()),
                olderThan,
                limit == null ? 0 : limit,
                rate == null ? 0 : rate,
                false,
                dryRun);
    }

    private List<String> conditions() {
        List<String> conditions = new ArrayList<>();
        if (id != null) {
            conditions.add("JMSMessageID = " + literal(Headers.messageIdIn(id)));
        }
        if (destination != null) {
            conditions.add(Msmq.DESTINATION_QUEUE + " = " + literal(destination));
        }
        if (messageClass != null) {
            conditions.add(Msmq.CLASS_NAME + " = " + literal(messageClass.name()));
        }
        if (reason != null) {
            conditions.add(
                    Msmq.REASON + " LIKE " + literal("%" + reason.replaceAll("[!%_]", "!$0") + "%") + " ESCAPE '!'");
        }
        if (selector != null) {
            // Parsed alone, so that a stray bracket cannot undo the other conditions.
            var unused = Selector.parse(selector);
            conditions.add(conditions.isEmpty() ? selector : "(" + selector + ")");
        }
        return conditions;
    }

    private static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
