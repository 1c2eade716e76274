package io.waybill.benchmarks.workload;

import io.waybill.benchmarks.workload.Shape.Route;
import io.waybill.benchmarks.workload.Shape.Trait;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.List;
import java.util.concurrent.Callable;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** One consuming session of a {@link Flow}. It needs listeners to serve more than one slot. */
final class FlowConsumer {
    /** How long a blocking receive waits before it looks whether the run is over. */
    static final long POLL_MS = 100;

    private final Flow flow;
    private final Shape shape;
    private final int index;
    private final Groups groups;
    private final Payload payload;
    private int uncommitted;

    FlowConsumer(Flow flow, int index, Groups groups) {
        this.flow = flow;
        this.index = index;
        this.groups = groups;
        shape = flow.shape;
        payload = new Payload(shape.kind, shape.bodyBytes);
    }

    /** Subscribes, on a connection of its own unless one is shared, and adds any thread that it starts. */
    void start(@Nullable Connection shared, List<Thread> threads) throws JMSException, NamingException {
        int[] slots = shape.slotsOf(index, shape.consumers);
        if (shape.has(Trait.SIMPLIFIED_API)) {
            JMSContext context = flow.trial.own(flow.trial.factory().createContext(shape.receiveMode));
            JMSConsumer consumer = context.createConsumer(flow.destination(slots[0]));
            threads.add(poll(() -> consumer.receive(POLL_MS), slots[0], context::commit));
            return;
        }
        Connection connection =
                shared != null ? shared : flow.trial.connect(shape.route == Route.DURABLE ? "client-" + index : null);
        Session session = Trial.session(connection, shape.receiveMode);
        Trial.Task commit = session::commit;
        for (int slot : slots) {
            MessageConsumer consumer = subscribe(session, slot);
            if (shape.has(Trait.LISTENERS)) {
                consumer.setMessageListener(message -> flow.trial.attempt(() -> take(message, slot, commit)));
            } else {
                threads.add(poll(() -> consumer.receive(POLL_MS), slot, commit));
            }
        }
        if (shared == null) {
            connection.start();
        }
    }

    private MessageConsumer subscribe(Session session, int slot) throws JMSException, NamingException {
        Destination destination = flow.destination(slot);
        return switch (shape.route) {
            case QUEUES -> session.createConsumer(destination);
            case BROADCAST -> session.createConsumer(destination, slot % 2 == 0 ? null : selector(0));
            case DURABLE -> session.createDurableSubscriber((Topic) destination, "subscription-" + slot);
            case SELECTED -> session.createConsumer(destination, selector(slot));
        };
    }

    private static String selector(int region) {
        return Payload.REGION + " = '" + Payload.region(region) + "'";
    }

    private Thread poll(Callable<@Nullable Message> source, int slot, Trial.Task commit) {
        return flow.trial.spawn("consumer", () -> {
            for (Message message = source.call(); message != null || !flow.isDrained(); message = source.call()) {
                if (message != null) {
                    take(message, slot, commit);
                }
            }
        });
    }

    private void take(Message message, int slot, Trial.Task commit) throws Exception {
        long id = payload.read(message);
        if (flow.pace != null) {
            flow.pace.arrived(id);
        }
        if (shape.has(Trait.GROUPS)) {
            groups.check(id, index);
        }
        if (shape.has(Trait.DELAYED) && System.currentTimeMillis() < message.getJMSTimestamp() + Shape.DELAY_MS - 1) {
            throw new IllegalStateException("a delayed message arrived early");
        }
        if (shape.receiveMode == Session.CLIENT_ACKNOWLEDGE) {
            message.acknowledge();
        } else if (shape.receiveMode == Session.SESSION_TRANSACTED && ++uncommitted == shape.batch) {
            uncommitted = 0;
            commit.run();
        }
        flow.ledger.arrived(id, slot);
    }
}
