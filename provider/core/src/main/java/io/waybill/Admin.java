package io.waybill;

import io.waybill.admin.AuditEntry;
import io.waybill.admin.BranchDetail;
import io.waybill.admin.BranchInfo;
import io.waybill.admin.ClusterInfo;
import io.waybill.admin.DeadLetterGroup;
import io.waybill.admin.LinkAdmin;
import io.waybill.admin.MessagePage;
import io.waybill.admin.ProgressListener;
import io.waybill.admin.QueueDetail;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Selection;
import io.waybill.admin.Statistics;
import io.waybill.admin.Tally;
import io.waybill.admin.Timeline;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Administers one queue manager, embedded or remote. It is safe for several threads, and holds a connection until it
 * is closed. Names are queue names or MSMQ path names. A failure's {@link JMSException#getErrorCode() error code} is
 * MSMQ's name for it.
 */
public interface Admin extends AutoCloseable {
    /** Creates a queue with the default settings. */
    default void createQueue(String name) throws JMSException {
        createQueue(name, QueueSettings.DEFAULTS);
    }

    /** Creates a queue, or fails with {@code MQ_ERROR_QUEUE_EXISTS}. */
    void createQueue(String name, QueueSettings settings) throws JMSException;

    /** Replaces a queue's settings. Messages already in it stay, even above a new quota. */
    void configureQueue(String name, QueueSettings settings) throws JMSException;

    /** Describes one queue, or fails with {@code MQ_ERROR_QUEUE_NOT_FOUND}. */
    QueueInfo queue(String name) throws JMSException;

    /** Lists the queues, journals, system queues and durable subscriptions, by name. */
    List<QueueInfo> listQueues() throws JMSException;

    /**
     * Discards a queue's messages as {@link MessageClass#NACK_Q_PURGED} and returns how many. One that an application
     * or a prepared branch holds is discarded if it is given back.
     */
    long purgeQueue(String name) throws JMSException;

    /** Deletes a queue and its journal, discarding their messages as {@link MessageClass#NACK_Q_DELETED}. */
    void deleteQueue(String name) throws JMSException;

    /**
     * Stops a queue from handing out messages until it is resumed, across restarts too. Consumers give back what they
     * have only prefetched. Sends and timers go on.
     */
    void pauseQueue(String name) throws JMSException;

    /** Lets a paused queue hand out messages again. */
    void resumeQueue(String name) throws JMSException;

    /** Tells how each queue that {@link #listQueues} lists is doing: its oldest message, its rates, and why it is stuck. */
    List<QueueStatus> queueStatuses() throws JMSException;

    /** Tells how one queue is doing, with its consumers and what they hold. */
    QueueDetail queueDetail(String name) throws JMSException;

    /**
     * Ends a consumer, and takes back what it holds as if its connection had been lost. Its next receive fails, or its
     * connection's exception listener hears of it, and a transaction that received from it can no longer commit.
     */
    void dropConsumer(String queue, long consumer) throws JMSException;

    /** Returns the queue manager's counters and gauges. It takes the right {@code administer} on every name. */
    Statistics statistics() throws JMSException;

    /**
     * Returns a page of a queue's messages, including held and delayed ones, and disturbs no consumer. It returns within
     * about a second at any depth. It takes the right {@code receive}.
     *
     * @param position 0, or the {@link MessagePage#next()} of the page before
     * @param limit the most messages to return, from 1 to 1,000
     */
    MessagePage browse(String queue, @Nullable String selector, long position, int limit) throws JMSException;

    /** Finds a message with no word of progress. */
    default Timeline track(String id) throws JMSException {
        return track(id, ProgressListener.NONE);
    }

    /**
     * Finds the messages with this message id or correlation id, and their acknowledgments, reports, dead letters and
     * journal copies, in every queue that {@link #listQueues} lists and in prepared branches. It reads the queues one after
     * another, so a message that moves meanwhile may be seen twice or missed.
     */
    Timeline track(String id, ProgressListener progress) throws JMSException;

    /** Sums up the dead letters of every queue that {@link #listQueues} lists. */
    default List<DeadLetterGroup> deadLetters() throws JMSException {
        return deadLetters(null, ProgressListener.NONE);
    }

    /** Sums up the dead letters of one queue, or with null of all, by destination, class and reason, largest group first. */
    List<DeadLetterGroup> deadLetters(@Nullable String queue, ProgressListener progress) throws JMSException;

    /** Replays dead letters to where they were going. */
    default Tally replay(Selection selection) throws JMSException {
        return replay(selection, null, ProgressListener.NONE);
    }

    /**
     * Makes dead letters, or journal copies, live messages again, in order. Each keeps its id, body, properties and
     * requests, and loses its timers and its delivery count. It leaves one queue and enters the other in one step, so after
     * any failure it is in exactly one. One that is in doubt, is held, or would be refused stays, and the result says why.
     * No queue is created. It takes the right {@code administer} on the queue, that or {@code send} on each destination, and with
     * {@code to}, also {@code receive} on the queue.
     *
     * @param to the queue for them all, or null for each one's own destination
     */
    Tally replay(Selection selection, @Nullable String to, ProgressListener progress) throws JMSException;

    /**
     * Moves messages to another local queue as they are: a dead letter stays one, and a live message keeps its timers. It
     * works as {@link #replay} does.
     */
    Tally move(Selection selection, String to, ProgressListener progress) throws JMSException;

    /** Discards the selected messages as {@link MessageClass#NACK_Q_PURGED}. One that is held stays. */
    Tally discard(Selection selection, ProgressListener progress) throws JMSException;

    /**
     * Lists the prepared XA branches, and those that an operator has decided, oldest first. Another user's take the right
     * {@code administer} on every name, here and in the methods that follow.
     */
    List<BranchInfo> branches() throws JMSException;

    /** Describes a branch and the messages that it holds, or fails with {@code XAER_NOTA}. */
    BranchDetail branch(String xid) throws JMSException;

    /** Commits a prepared branch without its transaction manager, which is told {@code XA_HEURCOM} when it returns. */
    void commitBranch(String xid) throws JMSException;

    /** Rolls a prepared branch back without its transaction manager, which is told {@code XA_HEURRB} when it returns. */
    void rollbackBranch(String xid) throws JMSException;

    /** Erases the record of a branch that an operator decided. Its transaction manager can then no longer learn of that. */
    void forgetBranch(String xid) throws JMSException;

    /** Returns the last 1,000 changes that operators made, oldest first. It takes the right on every name. */
    List<AuditEntry> auditLog() throws JMSException;

    /** Describes the replicated group, which has no nodes if this is a single queue manager. */
    ClusterInfo cluster() throws JMSException;

    /** Returns the administration of peers, routes, distribution lists, keys and identity, over this connection. */
    LinkAdmin links();

    /**
     * Makes a running node with an empty data directory a member of the group, and returns once it has the data and a
     * vote. Like the next two, it takes the right on every name.
     *
     * @param address {@code HOST:PORT}, as in the setting {@code node.NAME}
     */
    void addNode(String name, String address) throws JMSException;

    /** Takes a node other than the leader out of the group. It need not be running. */
    void removeNode(String name) throws JMSException;

    /** Makes another node the leader, and returns its name. Null leaves the choice to the group. */
    String handOver(@Nullable String node) throws JMSException;

    /**
     * Writes a backup of all durable state as it is at one instant during this call, while the queue manager goes on
     * working. It takes the right on every name. {@code waybill restore} makes a data directory of it.
     *
     * @return the number of bytes written, which are a backup only if this returns
     * @throws IOException if {@code out} fails; it is flushed, but not closed
     */
    long backup(OutputStream out) throws JMSException, IOException;

    @Override
    void close() throws JMSException;
}
