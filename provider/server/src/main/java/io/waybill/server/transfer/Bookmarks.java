package io.waybill.server.transfer;

import io.waybill.Msmq;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.nio.charset.StandardCharsets;
import java.util.Enumeration;
import java.util.Objects;
import java.util.UUID;

/**
 * Says how far a job has come. A bookmark is a message, committed with the messages that it accounts for, so the two
 * agree after any crash.
 *
 * <p>The newest one is only ever browsed. Were it received, each crash would count as a failed delivery, until it was
 * held back or rejected.
 */
public final class Bookmarks {
    public static final String DEFAULT_QUEUE = "waybill.bookmarks";
    private static final String SEQUENCE = "sequence";

    private final Session session;
    private final jakarta.jms.Queue queue;
    private final MessageProducer producer;
    private final String job;
    private final String ofJob;
    private long newest;
    private String found = "";

    /** {@code session} is the transacted one that does the job, on a connection with the job's {@link #clientId}. */
    public Bookmarks(Session session, String queueName, String job) throws JMSException {
        this.session = session;
        this.queue = session.createQueue(queueName);
        this.producer = session.createProducer(queue);
        this.job = job;
        this.ofJob = "JMSCorrelationID = '" + clientId(job) + "'";
        try (QueueBrowser browser = session.createBrowser(queue, ofJob)) {
            for (Enumeration<?> all = browser.getEnumeration(); all.hasMoreElements(); ) {
                Message bookmark = (Message) all.nextElement();
                if (bookmark.getLongProperty(SEQUENCE) > newest) {
                    newest = bookmark.getLongProperty(SEQUENCE);
                    found = Objects.requireNonNullElse(bookmark.getBody(String.class), "");
                }
            }
        }
    }

    /** A client id is exclusive, which keeps a second run out until the first can commit no more. */
    public static String clientId(String job) {
        return "transfer-" + UUID.nameUUIDFromBytes(job.getBytes(StandardCharsets.UTF_8));
    }

    /** Returns what an earlier run last committed, or an empty string. */
    String found() {
        return found;
    }

    /** Commits the session's work together with a new bookmark. */
    void commit(String note) throws JMSException {
        removeBefore(newest);
        Message bookmark = session.createTextMessage(note);
        bookmark.setJMSCorrelationID(clientId(job));
        bookmark.setLongProperty(SEQUENCE, newest + 1);
        bookmark.setStringProperty("job", job);
        bookmark.setIntProperty(Msmq.JOURNAL, Msmq.JOURNAL_NONE);
        producer.send(bookmark);
        session.commit();
        newest++;
    }

    /** Commits a last bookmark, and leaves no other of this job. An empty note leaves none at all. */
    void finish(String note) throws JMSException {
        commit(note);
        removeBefore(note.isEmpty() ? newest + 1 : newest);
        session.commit();
    }

    private void removeBefore(long sequence) throws JMSException {
        try (MessageConsumer old = session.createConsumer(queue, ofJob + " AND " + SEQUENCE + " < " + sequence)) {
            while (old.receiveNoWait() != null) {
                // The commit removes it.
            }
        }
    }
}
