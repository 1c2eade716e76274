package io.waybill.jms;

import io.waybill.error.Refusal;
import io.waybill.protocol.Event;
import io.waybill.protocol.Reply;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.ServerSession;
import jakarta.jms.ServerSessionPool;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Takes messages for an application server, and lends them to the sessions of its pool, which settle them. */
final class WaybillConnectionConsumer implements ConnectionConsumer {
    private static final long RETRY_NS = 1_000_000_000;

    private final WaybillConnection connection;
    private final Line line;
    private final Inbox inbox;
    private final ServerSessionPool pool;
    private final int maxMessages;

    WaybillConnectionConsumer(
            WaybillConnection connection, Line line, Inbox inbox, ServerSessionPool pool, int maxMessages) {
        this.connection = connection;
        this.line = line;
        this.inbox = inbox;
        this.pool = pool;
        this.maxMessages = Math.max(1, maxMessages);
    }

    void start() {
        Thread thread = new Thread(this::run, "waybill-connection-consumer");
        thread.setDaemon(connection.isEmbedded());
        thread.start();
    }

    private void run() {
        while (line.holding(this::awaitDelivery)) {
            lend();
        }
        line.locked(() -> {
            Refusal ended = inbox.ended();
            if (ended != null) {
                connection.report(ended);
            }
        });
    }

    /** Returns false once the consumer has ended. */
    private boolean awaitDelivery() {
        while (!inbox.isClosed() && !line.link.isLost() && inbox.ended() == null) {
            if (!line.link.isStarted() || !inbox.hasNews()) {
                line.awaitChange();
                continue;
            }
            inbox.fill();
            if (inbox.size() > 0) {
                return true;
            }
        }
        return false;
    }

    /** A pool may keep its caller waiting for long, so nothing is taken until it has given a session. */
    private void lend() {
        List<Event.Delivery> batch = new ArrayList<>();
        try {
            ServerSession server = pool.getServerSession();
            if (!(server.getSession() instanceof WaybillSession session)
                    || !session.line().link.equals(line.link)) {
                throw Rules.illegal(
                        "A ServerSession's session must come from the connection of its ConnectionConsumer.");
            }
            line.locked(() -> takeInto(batch));
            session.load(batch);
            batch.clear();
            // Even with nothing to run, since that is how a session returns to its pool.
            server.start();
        } catch (JMSException | RuntimeException failed) {
            Callbacks.logThrown("A ServerSessionPool", failed);
            line.locked(() -> keep(batch));
        }
    }

    private void takeInto(List<Event.Delivery> batch) {
        Event.Delivery delivery;
        while (batch.size() < maxMessages
                && !inbox.isClosed()
                && line.link.isStarted()
                && (delivery = inbox.take()) != null) {
            batch.add(delivery);
        }
    }

    /** No application has seen the batch, so it is tried again in a while and nothing is charged to it. */
    private void keep(List<Event.Delivery> batch) {
        for (int i = batch.size() - 1; i >= 0; i--) {
            inbox.putBack(batch.get(i));
        }
        try {
            line.awaitChange(RETRY_NS);
        } catch (InterruptedException ignored) {
            // The thread is this consumer's own, and ends when it is closed.
        }
    }

    @Override
    public ServerSessionPool getServerSessionPool() throws JMSException {
        if (line.holding(inbox::isClosed)) {
            throw Rules.closed("connection consumer");
        }
        return pool;
    }

    @Override
    public void close() {
        line.link.awaitClose(beginClose());
    }

    CompletableFuture<Reply> beginClose() {
        connection.forget(this);
        line.release();
        return line.holding(() -> line.ask(inbox.close()));
    }
}
