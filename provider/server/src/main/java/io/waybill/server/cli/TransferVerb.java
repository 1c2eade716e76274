package io.waybill.server.cli;

import io.waybill.server.transfer.Arrivals;
import io.waybill.server.transfer.Bookmarks;
import jakarta.jms.Connection;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A verb that fills a queue with messages from elsewhere, and can go on where an earlier run stopped. */
abstract class TransferVerb extends MessageVerb {
    @Option(
            names = "--bookmarks",
            paramLabel = "QUEUE",
            order = 70,
            description = "The queue that records how far the job has come. Default: " + Bookmarks.DEFAULT_QUEUE)
    String bookmarks = Bookmarks.DEFAULT_QUEUE;

    /** Returns what names the job in every run of it, or null if it keeps no bookmark. */
    abstract @Nullable String job();

    @Override
    final void prepare(Connection connection) throws JMSException {
        String job = job();
        try {
            if (job != null) {
                connection.setClientID(Bookmarks.clientId(job));
            }
        } catch (InvalidClientIDException taken) {
            throw new Failure(
                    Exit.FAILED,
                    "The same job is running elsewhere. If that run was cut off, the queue manager"
                            + " will notice within its heartbeatTimeout: try again then.");
        }
    }

    final Arrivals arrivals(Terminal terminal, Session session, String queue) throws JMSException {
        require(!queue.equals(bookmarks), "The bookmarks need a queue of their own. Name one with --bookmarks.");
        return new Arrivals(session, queue, connectionOptions.isEmbedded(terminal));
    }

    static void noteChanges(Terminal terminal, Arrivals arrivals) {
        if (arrivals.expired() > 0) {
            terminal.note(messages(arrivals.expired()) + " had no time to live left, and expired on arrival.");
        }
        if (arrivals.madePersistent() > 0) {
            terminal.note(messages(arrivals.madePersistent())
                    + " became persistent, since a data directory keeps no others.");
        }
    }
}
