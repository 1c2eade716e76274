package io.waybill;

import jakarta.jms.JMSException;
import java.util.List;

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

    @Override
    void close() throws JMSException;
}
