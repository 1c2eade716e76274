package io.waybill.benchmarks.workload;

import io.waybill.benchmarks.workload.Shape.Route;
import io.waybill.benchmarks.workload.Shape.Trait;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.naming.NamingException;

/** One producing connection of a {@link Flow}. It sends to its slots in turn. */
final class FlowProducer implements CompletionListener {
    private static final int IN_FLIGHT = 1_000;
    private static final long TIME_TO_LIVE_MS = 600_000;

    /** Sends the message with the given id to one slot. */
    private interface Outlet {
        void send(long id) throws JMSException;
    }

    private final Flow flow;
    private final Shape shape;
    private final int index;
    private final Payload payload;
    private final int[] slots;
    private final List<Outlet> outlets = new ArrayList<>();
    private final Trial.Task commit;
    private final Semaphore inFlight = new Semaphore(IN_FLIGHT);

    FlowProducer(Flow flow, int index) throws JMSException, NamingException {
        this.flow = flow;
        this.index = index;
        shape = flow.shape;
        payload = new Payload(shape.kind, shape.bodyBytes);
        slots = shape.copies() > 1 ? new int[] {0} : shape.slotsOf(index, shape.producers);
        commit = shape.has(Trait.SIMPLIFIED_API) ? openContext()::commit : openSession()::commit;
    }

    private JMSContext openContext() throws NamingException {
        JMSContext context = flow.trial.own(flow.trial.factory().createContext(shape.sendMode));
        JMSProducer producer = context.createProducer();
        String region = Payload.region(0);
        for (int slot : slots) {
            Destination destination = flow.destination(slot);
            outlets.add(id -> producer.send(destination, payload.fill(context.createBytesMessage(), id, region)));
        }
        return context;
    }

    private Session openSession() throws JMSException, NamingException {
        Session session = flow.trial.producerSession(shape.sendMode);
        MessageProducer publisher = shape.route == Route.QUEUES ? null : producer(session, 0);
        String adminQueue = Acknowledgments.adminQueue(index);
        for (int slot : slots) {
            MessageProducer producer = publisher == null ? producer(session, slot) : publisher;
            String region = Payload.region(slot);
            outlets.add(id -> send(producer, payload.fill(payload.blank(session), id, region), id, adminQueue));
        }
        return session;
    }

    private MessageProducer producer(Session session, int slot) throws JMSException, NamingException {
        MessageProducer producer = session.createProducer(flow.trial.fromProducer(flow.destination(slot)));
        if (shape.has(Trait.NON_PERSISTENT)) {
            producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        }
        if (shape.has(Trait.DELAYED)) {
            producer.setDeliveryDelay(Shape.DELAY_MS);
        }
        if (shape.has(Trait.EXPIRING)) {
            producer.setTimeToLive(TIME_TO_LIVE_MS);
        }
        return producer;
    }

    private void send(MessageProducer producer, Message message, long id, String adminQueue) throws JMSException {
        if (shape.has(Trait.GROUPS)) {
            Groups.assign(message, id);
        }
        if (shape.has(Trait.ACKNOWLEDGMENTS)) {
            flow.acknowledgments.request(message, index, adminQueue);
        }
        if (shape.has(Trait.ASYNC_SEND)) {
            inFlight.acquireUninterruptibly();
            producer.send(message, this);
        } else {
            producer.send(message);
        }
    }

    void run() throws Exception {
        Ledger.Account account = flow.ledger.account(index);
        Ledger.Account acknowledged = flow.acknowledgments.ledger.account(index);
        int copies = shape.copies();
        long window = flow.window();
        for (int turn = 0; flow.trial.isRunning(); ) {
            for (int sent = 0; sent < shape.batch; sent++) {
                long id = account.issue(slots[turn], copies);
                if (flow.pace != null) {
                    flow.pace.awaitTurn(id);
                }
                outlets.get(turn).send(id);
                turn = turn + 1 == slots.length ? 0 : turn + 1;
            }
            if (shape.sendMode == Session.SESSION_TRANSACTED) {
                commit.run();
            }
            account.awaitRoom(window * copies, flow.trial);
            acknowledged.awaitRoom(window * Acknowledgments.EACH, flow.trial);
        }
        inFlight.acquire(IN_FLIGHT);
    }

    @Override
    public void onCompletion(Message message) {
        inFlight.release();
    }

    @Override
    public void onException(Message message, Exception exception) {
        flow.trial.fail(exception);
    }
}
