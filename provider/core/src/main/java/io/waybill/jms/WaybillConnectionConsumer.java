package io.waybill.jms;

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
        List<Event.Delivery> batch = line.holding(this::awaitBatch);
        while (!batch.isEmpty()) {
            lend(batch);
            batch = line.holding(this::awaitBatch);
        }
    }

    /** Returns nothing once the consumer has ended. */
    private List<Event.Delivery> awaitBatch() {
        List<Event.Delivery> batch = new ArrayList<>();
        while (!inbox.isClosed() && !line.link.isLost() && inbox.ended() == null && batch.size() < maxMessages) {
            boolean started = line.link.isStarted();
            Event.Delivery delivery = started ? inbox.take() : null;
            if (delivery != null) {
                batch.add(delivery);
            } else if (!batch.isEmpty()) {
                break;
            } else if (!started || !inbox.hasNews()) {
                line.awaitChange();
            }
        }
        return batch;
    }

    private void lend(List<Event.Delivery> batch) {
        boolean loaded = false;
        try {
            ServerSession server = pool.getServerSession();
            if (!(server.getSession() instanceof WaybillSession session)
                    || !session.line().link.equals(line.link)) {
                throw Rules.illegal(
                        "A ServerSession's session must come from the connection of its ConnectionConsumer.");
            }
            session.load(batch);
            loaded = true;
            server.start();
        } catch (JMSException | RuntimeException failed) {
            Callbacks.logThrown("A ServerSessionPool", failed);
            if (!loaded) {
                line.locked(() -> keep(batch));
            }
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
        Link.awaitClose(beginClose());
    }

    CompletableFuture<Reply> beginClose() {
        connection.forget(this);
        line.release();
        return line.holding(() -> line.ask(inbox.close()));
    }
}
