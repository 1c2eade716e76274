package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.admin.BranchDetail;
import io.waybill.admin.BranchInfo;
import io.waybill.admin.Sighting;
import io.waybill.server.view.Fields;
import io.waybill.server.view.Json;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs over XA branches that await their transaction manager. */
@Command(
        name = "tx",
        description = "List, show, commit, roll back or forget prepared XA branches.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            BranchCommands.ListAll.class,
            BranchCommands.Show.class,
            BranchCommands.Commit.class,
            BranchCommands.Rollback.class,
            BranchCommands.Forget.class
        },
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill tx list", "  waybill tx commit --help"})
final class BranchCommands {
    private BranchCommands() {}

    private static Table table(List<BranchInfo> branches) {
        Table table = new Table("STATE", "AGE", "SENT", "RECEIVED", "USER", "XID");
        for (BranchInfo branch : branches) {
            table.add(
                    Words.of(branch.state()),
                    Words.age(branch.age()),
                    branch.sends(),
                    branch.receives(),
                    Words.orDash(branch.user()),
                    branch.xid());
        }
        return table;
    }

    @Command(
            name = "list",
            description = "List prepared branches and those that an operator decided, oldest first.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill tx list"})
    static final class ListAll extends QueueCommands.AdminVerb {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            List<BranchInfo> branches = admin.branches();
            if (json) {
                terminal.print(Fields.lines(branches));
            } else if (branches.isEmpty()) {
                terminal.print("No branch awaits its transaction manager.");
            } else {
                table(branches).print(terminal);
            }
        }
    }

    @Command(
            name = "show",
            description = "Show a branch and the messages that it holds.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill tx show 131077:0a1b2c:0a1b2d"})
    static final class Show extends QueueCommands.AdminVerb {
        @Parameters(paramLabel = "XID", description = "The branch, as 'tx list' prints it.")
        String xid = "";

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            BranchDetail detail = admin.branch(xid);
            if (json) {
                terminal.print(Json.write(Fields.of(detail)));
                return;
            }
            table(List.of(detail.branch())).print(terminal);
            if (!detail.messages().isEmpty()) {
                Table messages = new Table("ACTION", "QUEUE", "MESSAGE", "CORRELATION ID");
                for (Sighting message : detail.messages()) {
                    messages.add(
                            message.state() == Sighting.State.PREPARED_SEND ? "sent" : "received",
                            message.queue(),
                            message.messageId(),
                            Words.orDash(message.correlationId()));
                }
                terminal.print("");
                messages.print(terminal);
            }
        }
    }

    /** A verb that goes behind a transaction manager's back, and cannot be undone. */
    abstract static class Change extends QueueCommands.AdminVerb {
        @Parameters(paramLabel = "XID", description = "The branch, as 'tx list' prints it.")
        String xid = "";

        @Option(
                names = {"-y", "--yes"},
                order = 20,
                description = "Do not ask, even on a terminal.")
        boolean yes;

        final void confirm(Terminal terminal, Admin admin, String question) throws JMSException, IOException {
            if (!yes && terminal.isInteractive()) {
                table(List.of(admin.branch(xid).branch())).print(terminal);
                terminal.confirm(question);
            }
        }
    }

    @Command(
            name = "commit",
            description = "Commit a prepared branch without its transaction manager.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill tx commit 131077:0a1b2c:0a1b2d"})
    static final class Commit extends Change {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            confirm(terminal, admin, "Its other resources may roll back. Commit it?");
            admin.commitBranch(xid);
            report(terminal, "Committed. The branch stays listed until it is forgotten.", Map.of("committed", xid));
        }
    }

    @Command(
            name = "rollback",
            description = "Roll a prepared branch back without its transaction manager.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill tx rollback 131077:0a1b2c:0a1b2d"})
    static final class Rollback extends Change {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            confirm(terminal, admin, "Its other resources may commit. Roll it back?");
            admin.rollbackBranch(xid);
            report(terminal, "Rolled back. The branch stays listed until it is forgotten.", Map.of("rolledBack", xid));
        }
    }

    @Command(
            name = "forget",
            description = "Erase the record of a branch that an operator decided.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill tx forget 131077:0a1b2c:0a1b2d"})
    static final class Forget extends Change {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            confirm(terminal, admin, "Its transaction manager could no longer learn the outcome. Forget it?");
            admin.forgetBranch(xid);
            report(terminal, "Forgotten.", Map.of("forgotten", xid));
        }
    }
}
