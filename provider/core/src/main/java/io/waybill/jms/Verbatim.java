package io.waybill.jms;

import io.waybill.jms.message.Outgoing;
import io.waybill.jms.message.WaybillMessage;
import io.waybill.message.Address;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import org.jspecify.annotations.Nullable;

/** What tools that move messages need of a session beyond JMS: to see all that waits, and to send it as it is. */
public final class Verbatim {
    private final WaybillSession session;

    /** Takes each message that a browse finds. */
    public interface Visitor<E extends Exception> {
        void visit(WaybillMessage message) throws E, JMSException;
    }

    /** {@code session} is one of Waybill's own, and to send through, a transacted one. */
    public Verbatim(Session session) {
        this.session = (WaybillSession) session;
    }

    public Limits limits() {
        return session.line().link.limits();
    }

    /** Counts a queue's messages, those in consumers' hands too. It takes the right to administer the queue. */
    public long depth(String queue) throws JMSException {
        return ((Reply.Queues) session.line().call(new Request.ListQueues(queue)))
                .queues()
                .get(0)
                .messages();
    }

    /** Shows what a browser does, and then the messages that wait for their delivery time. */
    public <E extends Exception> void browse(String queue, @Nullable String selector, Visitor<E> visitor)
            throws E, JMSException {
        WaybillBrowser browser = new WaybillBrowser(session, session.createQueue(queue), selector);
        for (long start : new long[] {0, Request.Browse.DELAYED}) {
            for (var messages = browser.from(start); messages.hasMoreElements(); ) {
                visitor.visit((WaybillMessage) messages.nextElement());
            }
        }
        // A browser whose session has closed just has no more, which must not pass for the whole queue.
        if (session.isClosed()) {
            throw Rules.closed("session");
        }
    }

    /** Sends a message to one local queue, whatever destination it names, with the id and timestamp that it has. */
    public void send(String queue, Outgoing outgoing) throws JMSException {
        session.sender().send(Address.queue(queue), outgoing, session.createMessage(), null);
    }
}
