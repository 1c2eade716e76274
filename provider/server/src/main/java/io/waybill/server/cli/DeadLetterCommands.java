package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.admin.DeadLetterGroup;
import io.waybill.admin.ProgressListener;
import io.waybill.admin.Selection;
import io.waybill.admin.Tally;
import io.waybill.error.Text;
import io.waybill.server.view.Fields;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs over dead letters. Moving and discarding work on any queue. */
@Command(
        name = "dead-letters",
        description = "Sum up, replay, move or discard dead letters.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DeadLetterCommands.Summary.class,
            DeadLetterCommands.Replay.class,
            DeadLetterCommands.Move.class,
            DeadLetterCommands.Discard.class
        },
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill dead-letters summary", "  waybill dead-letters replay --help"})
final class DeadLetterCommands {
    private DeadLetterCommands() {}

    @Command(
            name = "summary",
            description = "Count dead letters by queue, destination, class and reason.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill dead-letters summary", "  waybill dead-letters summary orders.dead --json"})
    static final class Summary extends QueueCommands.AdminVerb {
        private static final int GROUPS_SHOWN = 50;

        @Parameters(arity = "0..1", paramLabel = "QUEUE", description = "Default: every queue that holds any.")
        @Nullable
        String queue;

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            List<DeadLetterGroup> groups;
            try (Examining progress = new Examining(terminal)) {
                groups = admin.deadLetters(queue, progress);
            }
            if (json) {
                terminal.print(Fields.lines(groups));
            } else if (groups.isEmpty()) {
                terminal.print("There are no dead letters.");
            } else {
                print(terminal, groups);
            }
        }

        private static void print(Terminal terminal, List<DeadLetterGroup> groups) throws IOException {
            Table table = new Table("MESSAGES", "QUEUE", "DESTINATION", "CLASS", "FIRST", "LAST", "REASON");
            for (DeadLetterGroup group : groups.subList(0, Math.min(groups.size(), GROUPS_SHOWN))) {
                table.add(
                        group.messages(),
                        group.queue(),
                        Words.orDash(group.destination()),
                        group.messageClass() + (group.inDoubt() ? " (in doubt)" : ""),
                        Words.time(group.oldest()),
                        Words.time(group.newest()),
                        group.reason() == null ? "(various)" : group.reason());
            }
            table.print(terminal);
            if (groups.size() > GROUPS_SHOWN) {
                terminal.note("These are the largest " + GROUPS_SHOWN + " of " + groups.size()
                        + " groups. --json gives all.");
            }
        }
    }

    /** A verb that takes selected messages out of a queue. A person is shown how many, and asked first. */
    abstract static class Shift extends QueueCommands.AdminVerb {
        private final String verb;
        private final String done;

        @Mixin
        SelectionOptions options = new SelectionOptions();

        @Option(
                names = {"-y", "--yes"},
                order = 20,
                description = "Do not ask, even on a terminal.")
        boolean yes;

        Shift(String verb, String done) {
            this.verb = verb;
            this.done = done;
        }

        abstract Tally shift(Admin admin, Selection selection, ProgressListener progress) throws JMSException;

        @Override
        final void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            Selection selection = options.selection();
            String source = " from " + Text.quote(selection.queue());
            if (!yes && !selection.dryRun() && terminal.isInteractive()) {
                Tally foreseen = withProgress(terminal, admin, selection.withDryRun(true));
                if (foreseen.messages() == 0) {
                    print(terminal, "Nothing to " + verb + source, foreseen);
                    return;
                }
                terminal.confirm("Really " + verb + " " + messages(foreseen.messages()) + source + "?");
                selection = selection.withLimit(foreseen.messages());
            }
            Tally tally = withProgress(terminal, admin, selection);
            print(
                    terminal,
                    (selection.dryRun() ? "Would " + verb : done) + " " + messages(tally.messages()) + " ("
                            + Words.size(tally.bytes()) + ")" + source,
                    tally);
        }

        private Tally withProgress(Terminal terminal, Admin admin, Selection selection) throws JMSException {
            try (Examining progress = new Examining(terminal)) {
                return shift(admin, selection, progress);
            }
        }

        private void print(Terminal terminal, String sentence, Tally tally) throws IOException {
            Map<String, @Nullable Object> fields = Fields.of(tally);
            fields.put("dryRun", options.dryRun);
            report(terminal, sentence + ".", fields);
            if (!json) {
                terminal.print(tally.left().entrySet().stream()
                        .map(left -> "Left " + messages(left.getValue()) + ": " + left.getKey())
                        .toList());
            }
        }
    }

    @Command(
            name = "replay",
            description =
                    "Send dead letters to their destinations again, with their requests and without their timers.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {
                "  waybill dead-letters replay 'SYSTEM$;DEADXACT' --destination orders --dry-run",
                "  waybill dead-letters replay 'SYSTEM$;DEADXACT' --reason timeout --rate 200"
            })
    static final class Replay extends Shift {
        @Option(names = "--to", paramLabel = "QUEUE", order = 10, description = "Send them all here instead.")
        @Nullable
        String to;

        @Option(
                names = "--in-doubt",
                order = 11,
                description = "Also those that may have been received, at the risk of a duplicate.")
        boolean inDoubt;

        Replay() {
            super("replay", "Replayed");
        }

        @Override
        Tally shift(Admin admin, Selection selection, ProgressListener progress) throws JMSException {
            return admin.replay(selection.withInDoubt(inDoubt), to, progress);
        }
    }

    @Command(
            name = "move",
            description = "Move messages to another queue as they are. A dead letter stays one.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {
                "  waybill dead-letters move 'SYSTEM$;DEADXACT' --to parked --destination orders",
                "  waybill queue move orders --to parked --limit 1"
            })
    static final class Move extends Shift {
        @Option(names = "--to", required = true, paramLabel = "QUEUE", order = 0, description = "A queue that exists.")
        String to = "";

        Move() {
            super("move", "Moved");
        }

        @Override
        Tally shift(Admin admin, Selection selection, ProgressListener progress) throws JMSException {
            return admin.move(selection, to, progress);
        }
    }

    @Command(
            name = "discard",
            description = "Discard some of a queue's messages. Senders who asked get NACK_Q_PURGED.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {
                "  waybill dead-letters discard 'SYSTEM$;DEADLETTER' --older-than 30d",
                "  waybill queue discard orders --selector \"test = TRUE\""
            })
    static final class Discard extends Shift {
        Discard() {
            super("discard", "Discarded");
        }

        @Override
        Tally shift(Admin admin, Selection selection, ProgressListener progress) throws JMSException {
            return admin.discard(selection, progress);
        }
    }
}
