package io.waybill.behaviour;

import static io.waybill.behaviour.Draft.ACKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import io.waybill.behaviour.ModelQueue.Item;
import io.waybill.behaviour.ModelQueue.News;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.XASession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * Takes random steps on a queue that is far larger than its memory, and compares each with a {@link ModelQueue}. The
 * system properties {@code model.seed} and {@code model.steps} give another run, or a longer one.
 */
class ModelTest extends Behaviour {
    private static final long MINUTE_MS = 60_000;
    private static final List<Filter> FILTERS = List.of(
            new Filter(null, item -> true),
            new Filter(null, item -> true),
            new Filter("JMSPriority > 4", item -> item.priority > 4),
            new Filter("odd", item -> item.number % 2 == 1),
            new Filter("JMSCorrelationID = '3'", item -> item.number % 10 == 3));

    private final ModelQueue model = new ModelQueue();
    private final List<Taker> takers = new ArrayList<>();
    private final Map<Integer, List<Item>> prepared = new TreeMap<>();
    private Random random;
    private int numbered;

    private record Filter(String selector, Predicate<Item> matches) {}

    /** A consumer in a transaction. Prefetch loosens order, so each knows how much order it is owed. */
    private final class Taker {
        final Session session;
        final Filter filter = pick(FILTERS);
        final MessageConsumer consumer;
        final List<Item> inHand = new ArrayList<>();
        boolean neverHadRival = takers.isEmpty();
        boolean nothingArrivedSinceOpening = true;

        Taker(Session session) throws JMSException {
            this.session = session;
            consumer = session.createConsumer(queue("orders"), filter.selector);
            takers.forEach(rival -> rival.neverHadRival = false);
        }

        void receive(int most) throws JMSException {
            List<Item> ready = new ArrayList<>(model.ready(filter.matches));
            for (int i = 0; i < most && !ready.isEmpty(); i++) {
                Message message = random.nextBoolean() ? consumer.receiveNoWait() : consumer.receive(PATIENCE_MS);
                assertThat(message)
                        .as("one of %d ready for %s", ready.size(), filter.selector)
                        .isNotNull();
                Item item = check(message, ready);
                ready.remove(item);
                model.hold(item);
                inHand.add(item);
                assertThat(deliveryCount(message))
                        .isBetween(item.deliveries, item.sawCrash ? Integer.MAX_VALUE : item.deliveries);
            }
            if (ready.isEmpty()) {
                assertThat(consumer.receiveNoWait()).isNull();
            }
        }

        private Item check(Message message, List<Item> ready) throws JMSException {
            int priority = message.getJMSPriority();
            int number = numberOf(message);
            Item item = ready.stream()
                    .filter(candidate -> !neverHadRival
                            ? candidate.number == number
                            : nothingArrivedSinceOpening || candidate.priority == priority)
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("#" + number + " was not to be had"));
            assertThat(number).as("the next message").isEqualTo(item.number);
            assertThat(text(message).equals(item.body()))
                    .as("the body of %s is whole", item)
                    .isTrue();
            return item;
        }
    }

    @Everywhere
    void nothingIsLostDoubledOrOutOfOrderAndEachFateIsAcknowledgedOnce() throws Exception {
        random = new Random(
                Long.getLong("model.seed", 1) ^ (long) transport().name().hashCode() << 16);
        start("memoryLimit=1MiB&queue.orders.maxDeliveries=0&queue.orders.immediateDeliveries=1000000");
        for (int step = 0; step < Integer.getInteger("model.steps", 200); step++) {
            try {
                step();
                eventually(() -> assertThat(depth("orders")).isEqualTo(model.size()));
            } catch (AssertionError | RuntimeException | JMSException failure) {
                throw new AssertionError("Step " + step + " failed.", failure);
            }
        }
        finish();
    }

    /** The fixture's clients reconnect, so a crash needs a test of its own. */
    @Everywhere(restarts = true)
    void theSameHoldsAcrossCrashesAndRestarts() throws Exception {
        nothingIsLostDoubledOrOutOfOrderAndEachFateIsAcknowledgedOnce();
    }

    private void step() throws Exception {
        int roll = random.nextInt(100);
        if (roll < 25) {
            sendSome();
        } else if (roll < 32 || takers.isEmpty()) {
            openOrClose();
        } else if (roll < 57) {
            pick(takers).receive(1 + random.nextInt(random.nextBoolean() ? 5 : 120));
        } else if (roll < 75) {
            settle(pick(takers), roll < 68);
        } else if (roll < 80) {
            passTime(MINUTE_MS * random.nextInt(4));
        } else if (roll < 84) {
            browseSome();
        } else if (roll < 90) {
            prepareOrResolve();
        } else if (roll < 91) {
            assertThat(admin().purgeQueue("orders")).isEqualTo(model.purge());
        } else if (roll < 95 && run.restarts()) {
            restart(roll < 94);
        } else if (roll < 97) {
            checkAcknowledgments();
        } else {
            close(pick(takers));
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static int numberOf(Message message) {
        return (Integer) property(message, Msmq.APP_SPECIFIC);
    }

    private void sendSome() throws JMSException {
        boolean transactional = random.nextInt(4) > 0;
        boolean arrives = !transactional || random.nextInt(8) > 0;
        try (Session session = transactional ? transacted() : session(Session.AUTO_ACKNOWLEDGE)) {
            for (int left = 1 + random.nextInt(transactional ? 80 : 10); left > 0; left--) {
                Item item = sendOne(session);
                if (arrives) {
                    model.arrive(item);
                }
            }
            if (transactional && arrives) {
                session.commit();
            }
        }
        takers.forEach(taker -> taker.nothingArrivedSinceOpening = false);
    }

    private Item sendOne(Session session) throws JMSException {
        int length = random.nextInt(1_000) == 0 ? 1_100_000 : pick(List.of(0, 0, 300, 300, 2_000, 2_000, 20_000));
        long lifeMs = random.nextInt(4) == 0 ? MINUTE_MS * (1 + random.nextInt(8)) : 0;
        long delayMs = random.nextInt(6) == 0 ? MINUTE_MS * (1 + random.nextInt(4)) : 0;
        Item item = new Item(
                ++numbered,
                length,
                pick(List.of(0, 4, 4, 4, 5, 9)),
                random.nextInt(3) > 0,
                lifeMs == 0 ? Long.MAX_VALUE : model.nowMs + lifeMs,
                model.nowMs + delayMs);
        Draft draft = message(item.body())
                .priority(item.priority)
                .timeToLive(lifeMs)
                .delay(delayMs)
                .acknowledge(15)
                .with(Msmq.APP_SPECIFIC, item.number)
                .with("odd", item.number % 2 == 1)
                .correlationId("" + item.number % 10);
        (item.persistent ? draft : draft.nonPersistent()).sendIn(session, "orders");
        return item;
    }

    private void openOrClose() throws JMSException {
        if (takers.size() > random.nextInt(3)) {
            close(pick(takers));
        } else {
            takers.add(new Taker(transacted()));
        }
    }

    private void close(Taker taker) throws JMSException {
        taker.session.close();
        takers.remove(taker);
        model.giveBack(taker.inHand);
    }

    private void settle(Taker taker, boolean commits) throws JMSException {
        if (commits) {
            taker.session.commit();
            model.consume(taker.inHand);
        } else {
            taker.session.rollback();
            model.giveBack(taker.inHand);
        }
        taker.inHand.clear();
    }

    private void passTime(long ms) throws JMSException {
        advance(ms);
        model.advance(ms);
        takers.forEach(taker -> taker.nothingArrivedSinceOpening = false);
    }

    private void browseSome() throws JMSException {
        Filter filter = pick(FILTERS);
        List<Integer> expected =
                model.ready(filter.matches).stream().map(item -> item.number).toList();
        List<Integer> shown = browse("orders", filter.selector).stream()
                .map(ModelTest::numberOf)
                .toList();
        assertThat(shown).isEqualTo(expected);
    }

    private void prepareOrResolve() throws Exception {
        try (XASession session = xaSession()) {
            XAResource resource = session.getXAResource();
            if (prepared.size() > random.nextInt(2)) {
                resolve(resource, pick(List.copyOf(prepared.keySet())));
                return;
            }
            Xid xid = xid(++numbered);
            Taker taker = new Taker(session);
            resource.start(xid, XAResource.TMNOFLAGS);
            taker.receive(1 + random.nextInt(20));
            resource.end(xid, XAResource.TMSUCCESS);
            if (resource.prepare(xid) == XAResource.XA_OK) {
                prepared.put(numbered, taker.inHand);
            }
        }
    }

    private void resolve(XAResource resource, int branch) throws XAException {
        List<Item> items = prepared.remove(branch);
        if (random.nextBoolean()) {
            resource.commit(xid(branch), false);
            model.consume(items);
        } else {
            resource.rollback(xid(branch));
            model.giveBack(items);
            takers.forEach(taker -> taker.neverHadRival = false);
        }
    }

    private void restart(boolean crashes) throws JMSException {
        if (crashes) {
            crash();
        } else {
            stop();
        }
        model.restart(crashes);
        takers.forEach(taker -> model.giveBack(taker.inHand));
        takers.clear();
    }

    private void checkAcknowledgments() throws JMSException {
        Map<Integer, Item> items = new HashMap<>();
        List<String> expected = new ArrayList<>();
        for (News owed : model.news) {
            items.put(owed.item().number, owed.item());
            expected.add(owed.item().number + " " + owed.outcome());
        }
        model.news.clear();
        for (Message ack : drain(ACKS)) {
            String news = numberOf(ack) + " " + classOf(ack);
            assertThat(expected.remove(news)).as("%s was owed", news).isTrue();
            if (classOf(ack).isNegative()) {
                assertThat(text(ack).equals(items.get(numberOf(ack)).body()))
                        .as("the body of %s is whole", news)
                        .isTrue();
            }
        }
        assertThat(expected).as("acknowledgments that never came").isEmpty();
    }

    private void finish() throws Exception {
        while (!takers.isEmpty()) {
            close(takers.get(0));
        }
        for (int branch : List.copyOf(prepared.keySet())) {
            resolve(xaSession().getXAResource(), branch);
        }
        passTime(4 * MINUTE_MS);
        List<Item> rest = model.ready(item -> true);
        assertThat(drain("orders"))
                .map(ModelTest::numberOf)
                .isEqualTo(rest.stream().map(item -> item.number).toList());
        model.consume(rest);
        checkAcknowledgments();
        if (run.restarts()) {
            crash();
        }
        assertThat(admin().listQueues()).allMatch(queue -> queue.messages() == 0 && queue.bytes() == 0);
    }
}
