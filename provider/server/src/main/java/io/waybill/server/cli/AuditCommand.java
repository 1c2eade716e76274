package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.admin.AuditEntry;
import io.waybill.server.view.Fields;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

/** Shows who changed what. */
@Command(
        name = "audit",
        description = "Show the last 1,000 changes that operators made, oldest first.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill audit", "  waybill audit --json"})
final class AuditCommand extends QueueCommands.AdminVerb {
    @Override
    void run(Terminal terminal, Admin admin) throws JMSException, IOException {
        List<AuditEntry> entries = admin.auditLog();
        if (json) {
            terminal.print(Fields.lines(entries));
            return;
        }
        Table table = new Table("TIME", "USER", "MESSAGES", "ACTION");
        for (AuditEntry entry : entries) {
            table.add(
                    Words.time(entry.at()),
                    Words.orDash(entry.user()),
                    entry.messages(),
                    entry.action() + (entry.failure() == null ? "" : ": failed: " + entry.failure()));
        }
        table.print(terminal);
    }
}
