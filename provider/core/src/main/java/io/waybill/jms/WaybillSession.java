package io.waybill.jms;

import io.waybill.error.Refusal;
import io.waybill.jms.context.ContextSession;
import io.waybill.jms.destination.Destinations;
import io.waybill.jms.message.Messages;
import io.waybill.jms.message.Origin;
import io.waybill.protocol.Event;
import io.waybill.protocol.Receipt;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Subscription;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A session: its transactions and acknowledgments, its hand-over of messages, and its end. */
class WaybillSession extends SessionFactories implements ContextSession {
    private final WaybillConnection connection;
    private final int mode;
    private final Line line;
    private final Settlement settlement;
    private final Completions completions;
    private final Sender sender;
    private final Listeners listeners;
    private final Set<WaybillConsumer> consumers = new HashSet<>();
    /** What a connection consumer has loaded, for {@link #run}. */
    private final ArrayDeque<Event.Delivery> lent = new ArrayDeque<>(0);

    private volatile @Nullable MessageListener sessionListener;
    /** No more messages are handed over, but a listener that has one may still use the session. */
    private volatile boolean closing;

    private volatile @Nullable CompletableFuture<Reply> closed;

    WaybillSession(WaybillConnection connection, Line line, Domain domain, int mode) {
        super(connection, domain);
        this.connection = connection;
        this.mode = mode;
        this.line = line;
        settlement = new Settlement(line, mode);
        completions = new Completions(line);
        sender = new Sender(line, settlement, completions);
        listeners = new Listeners(this, line, settlement, connection.isEmbedded());
    }

    @Override
    final Line line() {
        return line;
    }

    final Settlement settlement() {
        return settlement;
    }

    final Completions completions() {
        return completions;
    }

    final Sender sender() {
        return sender;
    }

    final Listeners listeners() {
        return listeners;
    }

    final Messages messages() {
        return connection.messages();
    }

    final UUID nextId() {
        return connection.nextMessageId();
    }

    final void report(Refusal why) {
        connection.report(why);
    }

    @Override
    final WaybillProducer producer(@Nullable Destination destination) {
        return new WaybillProducer(this, destination);
    }

    @Override
    final WaybillBrowser browser(jakarta.jms.Queue queue, @Nullable String selector) throws JMSException {
        return new WaybillBrowser(this, queue, selector);
    }

    @Override
    final WaybillConsumer consumer(
            Destination destination, @Nullable String selector, @Nullable Subscription subscription)
            throws JMSException {
        Inbox inbox =
                Inbox.open(line, Destinations.addressOf(destination), selector, subscription, connection.prefetch());
        WaybillConsumer consumer =
                new WaybillConsumer(this, inbox, destination, selector, subscription != null && subscription.noLocal());
        line.locked(() -> consumers.add(consumer));
        return consumer;
    }

    final void forget(WaybillConsumer consumer) {
        consumers.remove(consumer);
    }

    /**
     * Makes the message of a delivery, and counts it as in the application's hands. Returns null if the queue manager
     * has taken it back. The caller holds the line's lock, which is released while a large body is fetched.
     */
    final @Nullable Message handOver(Event.Delivery delivery, boolean wasLent) throws JMSException {
        byte[] body = delivery.envelope().body().bytes();
        if (body == null) {
            long round = settlement.round();
            line.unlock();
            try {
                body = line.bodyOf(delivery.envelope());
            } finally {
                line.lock();
            }
            if (body == null || isClosed()) {
                return null;
            }
            if (round != settlement.round()) {
                // Another thread ended the branch meanwhile, and this message must not be consumed outside it.
                settlement.hand(delivery, wasLent);
                var unused = settlement.rollback();
                return null;
            }
        }
        settlement.hand(delivery, wasLent);
        return messages()
                .received(
                        delivery.envelope(), body, delivery.deliveryCount(), new Handed(delivery, settlement.round()));
    }

    /** The way back from a message to this session. */
    private final class Handed implements Origin {
        private final Event.Delivery delivery;
        private final long round;

        Handed(Event.Delivery delivery, long round) {
            this.delivery = delivery;
            this.round = round;
        }

        @Override
        public void acknowledge() throws JMSException {
            WaybillSession.this.acknowledge();
        }

        @Override
        public void reject(@Nullable String reason) throws JMSException {
            checkOpen();
            settlement.reject(delivery, round, reason);
        }
    }

    @Override
    public final void acknowledge() throws JMSException {
        checkOpen();
        if (mode == CLIENT_ACKNOWLEDGE) {
            settle(Request.Acknowledge::new);
        }
    }

    @Override
    public boolean getTransacted() throws JMSException {
        checkOpen();
        return mode == SESSION_TRANSACTED;
    }

    @Override
    public int getAcknowledgeMode() throws JMSException {
        checkOpen();
        return mode;
    }

    @Override
    public void commit() throws JMSException {
        checkTransacted("commit");
        settle(Request.Commit::new);
    }

    private void settle(BiFunction<List<Receipt>, Integer, Request> request) throws JMSException {
        line.link.await(line.link.lendingThread(() -> line.holding(() -> settlement.settle(request))));
    }

    @Override
    public void rollback() throws JMSException {
        checkTransacted("roll back");
        line.link.await(line.holding(settlement::rollback));
    }

    private void checkTransacted(String verb) throws JMSException {
        checkOpen();
        if (mode != SESSION_TRANSACTED) {
            throw Rules.illegal("A session that is not transacted cannot " + verb + ".");
        }
        awaitCompletions(verb + " its session");
    }

    @Override
    public void recover() throws JMSException {
        checkOpen();
        if (line.holding(settlement::unit) != Request.Unit.NONE) {
            throw Rules.illegal("A session in a transaction cannot recover. Roll the transaction back.");
        }
        line.link.await(line.holding(settlement::rollback));
    }

    final void awaitCompletions(String inOrderTo) throws JMSException {
        if (completions.isCurrentThread()) {
            throw Rules.illegal("A CompletionListener cannot " + inOrderTo + ".");
        }
        completions.awaitAll();
    }

    @Override
    public final @Nullable MessageListener getMessageListener() throws JMSException {
        checkOpen();
        return sessionListener;
    }

    @Override
    public final void setMessageListener(@Nullable MessageListener listener) throws JMSException {
        checkOpen();
        sessionListener = listener;
    }

    /** Loads a connection consumer's deliveries, or refuses if they could never be run. */
    final void load(List<Event.Delivery> deliveries) throws JMSException {
        if (sessionListener == null) {
            throw Rules.illegal("A ServerSession's session needs a message listener.");
        }
        line.lock();
        try {
            if (closing) {
                throw Rules.closed("session");
            }
            lent.addAll(deliveries);
        } finally {
            line.unlock();
        }
    }

    @Override
    public final void run() {
        line.locked(() -> {
            MessageListener listener;
            while (!closing && !lent.isEmpty() && (listener = sessionListener) != null) {
                if (settlement.isReadyForNext() && (line.link.isStarted() || line.link.isLost())) {
                    listeners.call(listener, lent.removeFirst(), null);
                } else {
                    line.awaitChange();
                }
            }
        });
    }

    @Override
    public final void checkMayClose() throws JMSException {
        if (listeners.isCurrentThread() || completions.isCurrentThread()) {
            throw Rules.illegal(
                    "A listener cannot close its own session, context or connection. Do it from another thread.");
        }
    }

    @Override
    public final void close() throws JMSException {
        if (!isClosed()) {
            checkMayClose();
            stopDelivering();
            line.link.awaitClose(finishClosing());
        }
    }

    final void stopDelivering() {
        closing = true;
        line.wake();
    }

    /** Waits for the application's callbacks, and returns the queue manager's answer to the close. */
    final CompletableFuture<Reply> finishClosing() {
        listeners.awaitIdle();
        completions.awaitAll();
        return line.holding(() -> {
            CompletableFuture<Reply> answer = closed;
            if (answer == null) {
                answer = sendClose();
                closed = answer;
            }
            return answer;
        });
    }

    private CompletableFuture<Reply> sendClose() {
        beforeClose();
        settlement.flush();
        consumers.forEach(consumer -> line.tell(consumer.inbox().close()));
        List<Receipt> unrun = new ArrayList<>(lent.size());
        while (!lent.isEmpty()) {
            Event.Delivery delivery = lent.removeFirst();
            unrun.add(new Receipt(delivery.consumer(), delivery.tag()));
        }
        Request close = settlement.end((receipts, messages) -> new Request.CloseSession(receipts, unrun));
        connection.forget(this);
        line.release();
        // Closing forgets which sends took effect, so none may be left that a reconnection would repeat.
        return sender.hasStreamed()
                ? line.ask(new Request.Sync()).thenCompose(synced -> line.ask(close))
                : line.ask(close);
    }

    /** Called with the line's lock held, just before the session closes. */
    void beforeClose() {}

    final boolean isClosing() {
        return closing;
    }

    final boolean isClosed() {
        return closed != null;
    }

    @Override
    final void checkOpen() throws JMSException {
        if (isClosed()) {
            throw Rules.closed("session");
        }
    }
}
