package io.waybill.jms;

import io.waybill.error.ErrorCode;
import jakarta.jms.JMSException;
import jakarta.jms.QueueSession;
import jakarta.jms.TopicSession;
import jakarta.jms.TransactionInProgressException;
import jakarta.jms.XAQueueSession;
import jakarta.jms.XATopicSession;
import javax.transaction.xa.XAResource;

/** A session whose transactions are XA branches. Outside a branch it acts as {@code AUTO_ACKNOWLEDGE}. */
final class WaybillXaSession extends WaybillSession implements XAQueueSession, XATopicSession, Fenced {
    private final WaybillXaResource resource;

    WaybillXaSession(WaybillConnection connection, Line line, Domain domain) {
        super(connection, line, domain, AUTO_ACKNOWLEDGE);
        resource = new WaybillXaResource(this);
    }

    @Override
    public XAResource getXAResource() {
        return resource;
    }

    @Override
    public WaybillXaSession getSession() throws JMSException {
        checkOpen();
        return this;
    }

    @Override
    public QueueSession getQueueSession() throws JMSException {
        return getSession();
    }

    @Override
    public TopicSession getTopicSession() throws JMSException {
        return getSession();
    }

    @Override
    public boolean getTransacted() throws JMSException {
        checkOpen();
        return true;
    }

    @Override
    public int getAcknowledgeMode() throws JMSException {
        checkOpen();
        return SESSION_TRANSACTED;
    }

    @Override
    public void commit() throws JMSException {
        throw managed();
    }

    @Override
    public void rollback() throws JMSException {
        throw managed();
    }

    private JMSException managed() throws JMSException {
        checkOpen();
        return new TransactionInProgressException(
                "An XA session's work is completed by its transaction manager.",
                ErrorCode.MQ_ERROR_TRANSACTION_USAGE.name());
    }

    @Override
    public void liftFence() {
        line().locked(() -> settlement().fence(null));
    }

    @Override
    void beforeClose() {
        resource.endBeforeClose();
    }
}
