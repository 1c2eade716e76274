package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.admin.Sighting;
import io.waybill.admin.Timeline;
import io.waybill.error.Text;
import io.waybill.server.view.Fields;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Tells what happened to a message. */
@Command(
        name = "track",
        description = "Find a message, its acknowledgments, reports, dead letters and journal copies.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill track ID:0b6e3c1e-4a52-4f0e-9d55-6c1f2a7e9b10", "  waybill track order-1042 --json"})
final class TrackCommand extends QueueCommands.AdminVerb {
    @Parameters(paramLabel = "ID", description = "A message id or a correlation id.")
    String id = "";

    @Override
    void run(Terminal terminal, Admin admin) throws JMSException, IOException {
        Timeline timeline;
        try (Examining progress = new Examining(terminal)) {
            timeline = admin.track(id, progress);
        }
        if (timeline.sightings().isEmpty()) {
            throw new Failure(
                    Exit.NOTHING,
                    "No queue that you administer has a trace of " + Text.quote(id)
                            + ". A message that was consumed, expired or purged leaves none"
                            + " unless an acknowledgment, a dead letter or a journal copy was asked for. An acknowledgment alone is found only by"
                            + " the message id.");
        }
        if (json) {
            terminal.print(Fields.lines(timeline.sightings()));
        } else {
            table(timeline).print(terminal);
        }
        if (!timeline.complete()) {
            terminal.note("There are more than these. Track one message id.");
        }
    }

    private static Table table(Timeline timeline) {
        Table table = new Table("TIME", "MESSAGE", "QUEUE", "WHAT");
        Set<String> sent = new HashSet<>();
        List<Sighting> bySending = new ArrayList<>(timeline.sightings());
        bySending.sort(Comparator.comparing(Sighting::sentAt));
        for (Sighting sighting : bySending) {
            if (!isNews(sighting) && sent.add(sighting.messageId())) {
                table.add(Words.time(sighting.sentAt()), sighting.messageId(), sighting.destination(), "sent");
            }
        }
        for (Sighting sighting : timeline.sightings()) {
            table.add(
                    Words.time(sighting.arrivedAt()),
                    Words.orDash(isNews(sighting) ? sighting.correlationId() : sighting.messageId()),
                    sighting.queue(),
                    Words.of(sighting)
                            + (sighting.branch() == null ? "" : ": " + sighting.branch())
                            + (sighting.reason() == null ? "" : ": " + sighting.reason()));
        }
        return table;
    }

    private static boolean isNews(Sighting sighting) {
        return sighting.kind() == Sighting.Kind.ACKNOWLEDGMENT || sighting.kind() == Sighting.Kind.REPORT;
    }
}
