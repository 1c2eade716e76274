package io.waybill.jms;

import io.waybill.jms.destination.Destinations;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.jms.message.Origin;
import io.waybill.message.Address;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.QueueBrowser;
import java.util.Enumeration;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Looks through a queue, a page at a time. */
final class WaybillBrowser implements QueueBrowser {
    private final WaybillSession session;
    private final jakarta.jms.Queue queue;
    private final Address address;
    private final @Nullable String selector;
    private volatile boolean closed;

    WaybillBrowser(WaybillSession session, jakarta.jms.Queue queue, @Nullable String selector) throws JMSException {
        this.session = session;
        this.queue = queue;
        this.address = Destinations.addressOf(queue);
        this.selector = selector;
        // Asking for the page after the last checks the name, the right and the selector.
        page(-1);
    }

    private Reply.Browsed page(long position) throws JMSException {
        return (Reply.Browsed) session.line().call(new Request.Browse(address, selector, position));
    }

    @Override
    public Enumeration<Message> getEnumeration() throws JMSException {
        return from(0);
    }

    Enumeration<Message> from(long position) throws JMSException {
        checkOpen();
        return new Pages(position);
    }

    @SuppressWarnings("JdkObsolete") // The JMS API asks for it.
    private final class Pages implements Enumeration<Message> {
        private Reply.Browsed page;
        private long pageStart;
        private int index;
        private @Nullable Message next;

        Pages(long start) throws JMSException {
            pageStart = start;
            page = page(start);
        }

        @Override
        public boolean hasMoreElements() {
            try {
                while (next == null && !isClosed() && (index < page.messages().size() || page.position() >= 0)) {
                    advance();
                }
            } catch (JMSException failed) {
                throw JmsErrors.unchecked(failed);
            }
            return next != null && !isClosed();
        }

        private void advance() throws JMSException {
            if (index == page.messages().size()) {
                pageStart = page.position();
                page = page(pageStart);
                index = 0;
                return;
            }
            Reply.Glimpse glimpse = page.messages().get(index++);
            byte[] body = session.line().bodyOf(glimpse.envelope());
            if (body == null) {
                // Only the last page browsed may be fetched from, which a reconnection or another browser changes.
                page(pageStart);
                body = session.line().bodyOf(glimpse.envelope());
            }
            if (body != null) {
                next = session.messages().received(glimpse.envelope(), body, glimpse.deliveryCount(), Origin.BROWSED);
            }
        }

        @Override
        public Message nextElement() {
            Message message = hasMoreElements() ? next : null;
            if (message == null) {
                throw new NoSuchElementException("The browser has shown every message.");
            }
            next = null;
            return message;
        }
    }

    @Override
    public jakarta.jms.Queue getQueue() throws JMSException {
        checkOpen();
        return queue;
    }

    @Override
    public @Nullable String getMessageSelector() throws JMSException {
        checkOpen();
        return selector;
    }

    @Override
    public void close() {
        closed = true;
    }

    private boolean isClosed() {
        return closed || session.isClosed();
    }

    private void checkOpen() throws JMSException {
        if (isClosed()) {
            throw Rules.closed("browser");
        }
    }
}
