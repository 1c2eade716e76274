package io.waybill;

import io.waybill.admin.AuditEntry;
import io.waybill.admin.ClusterInfo;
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

    /** Returns the last 1,000 changes that operators made, oldest first. It takes the right on every name. */
    List<AuditEntry> auditLog() throws JMSException;

    /** Describes the replicated group, which has no nodes if this is a single queue manager. */
    ClusterInfo cluster() throws JMSException;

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
