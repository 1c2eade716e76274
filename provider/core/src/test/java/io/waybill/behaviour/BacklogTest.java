package io.waybill.behaviour;

import static io.waybill.behaviour.Draft.ACKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.Msmq;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** Queues far deeper than the memory limit. */
class BacklogTest extends Behaviour {
    private static final int DEPTH = 3_000;
    private static final String KILOBYTE = "x".repeat(1_000);

    @BeforeEach
    void startSmall() {
        start("memoryLimit=1MiB");
    }

    private void fill(Session session, IntFunction<Draft> draft) throws JMSException {
        for (int i = 0; i < DEPTH; i++) {
            draft.apply(i).with("number", i).sendIn(session, "orders");
            if (session.getTransacted() && i % 500 == 499) {
                session.commit();
            }
        }
    }

    private static List<Object> numbersOf(List<Message> messages) {
        return properties(messages, "number");
    }

    private static List<Integer> all(IntPredicate wanted) {
        return IntStream.range(0, DEPTH).filter(wanted).boxed().toList();
    }

    @Everywhere
    void priorityAndOrderHoldForConsumersAndBrowsersWhateverTheDeliveryMode() throws Exception {
        fill(transacted(), i -> (i % 3 == 0 ? message(KILOBYTE).nonPersistent() : message(KILOBYTE)).priority(i % 10));
        List<Integer> expected = all(i -> true).stream()
                .sorted(Comparator.comparing(i -> -(i % 10)))
                .toList();

        assertThat(numbersOf(browse("orders"))).isEqualTo(expected);
        assertThat(numbersOf(drain("orders"))).isEqualTo(expected);
        assertThat(admin().queue("orders").bytes()).isZero();
    }

    @Everywhere
    void selectorsFindTheirMessagesAtAnyDepthAndLeaveTheRestInOrder() throws Exception {
        fill(transacted(), i -> message(KILOBYTE).with("rare", i % 1_000 == 999).with("odd", i % 2 == 1));
        MessageConsumer waiting = session().createConsumer(queue("orders"), "number = -1");
        assertThat(waiting.receiveNoWait()).isNull();

        assertThat(numbersOf(browse("orders", "rare"))).isEqualTo(all(i -> i % 1_000 == 999));
        assertThat(numbersOf(drain("orders", "rare"))).isEqualTo(all(i -> i % 1_000 == 999));
        message("awaited").with("number", -1).sendTo("orders");
        assertThat(text(next(waiting))).isEqualTo("awaited");
        assertThat(numbersOf(drain("orders", "odd"))).isEqualTo(all(i -> i % 2 == 1 && i % 1_000 != 999));
        assertThat(numbersOf(drain("orders"))).isEqualTo(all(i -> i % 2 == 0));
    }

    @Everywhere
    void repliesAreFoundByCorrelationIdOrMessageIdAmongStaleOnes() throws Exception {
        fill(transacted(), i -> message(KILOBYTE).correlationId("stale" + i));

        for (int round = 0; round < 30; round++) {
            Message sent = message("reply").correlationId("fresh" + round).sendTo("orders");
            String selector = round % 2 == 0
                    ? "JMSCorrelationID = 'fresh" + round + "'"
                    : "JMSMessageID = '" + sent.getJMSMessageID() + "'";
            assertThat(drain("orders", selector)).map(Message::getJMSMessageID).containsExactly(sent.getJMSMessageID());
        }

        assertThat(numbersOf(drain("orders", "JMSCorrelationID = 'stale2500'"))).containsExactly(2_500);
        assertThat(depth("orders")).isEqualTo(DEPTH - 1);
    }

    @Everywhere
    void aMessageThatOneLookupTookIsNotFoundByTheNext() throws Exception {
        fill(transacted(), i -> message(KILOBYTE).correlationId("pair" + i / 2));
        Session lazy = session(Session.DUPS_OK_ACKNOWLEDGE);

        for (int number = 2_500; number < 2_540; number++) {
            String selector = "JMSCorrelationID = 'pair" + number / 2 + "'";
            try (MessageConsumer consumer = lazy.createConsumer(queue("orders"), selector)) {
                assertThat(numbersOf(List.of(next(consumer)))).containsExactly(number);
            }
        }
    }

    @Everywhere(restarts = true)
    void nonPersistentMessagesSpillInOrderAndStartUpDiscardsThem() throws Exception {
        fill(
                session(),
                i -> i % 100 == 0 ? message(KILOBYTE) : message(KILOBYTE).nonPersistent());
        assertThat(numbersOf(browse("orders"))).isEqualTo(all(i -> true));

        stop();

        assertThat(depth("orders")).isEqualTo(DEPTH / 100);
        assertThat(numbersOf(drain("orders"))).isEqualTo(all(i -> i % 100 == 0));
    }

    @Everywhere
    void aSlowSubscriberMissesNothingAndHoldsNoOtherBack() throws Exception {
        MessageConsumer slow = session().createConsumer(topic("prices"));
        List<Object> quick = Collections.synchronizedList(new ArrayList<>());
        connect()
                .createSession()
                .createConsumer(topic("prices"))
                .setMessageListener(message -> quick.add(property(message, "number")));

        for (int i = 0; i < DEPTH; i++) {
            message(KILOBYTE).nonPersistent().with("number", i).publishTo("prices");
        }

        eventually(() -> assertThat(quick.size()).isEqualTo(DEPTH));
        assertThat(quick).isEqualTo(all(i -> true));
        assertThat(numbersOf(drain(slow))).isEqualTo(all(i -> true));
    }

    @Everywhere
    void aPurgeAcknowledgesEachMessageOnceWhileAnotherQueueWorks() throws Exception {
        fill(transacted(), i -> message(KILOBYTE).with(Msmq.APP_SPECIFIC, i).acknowledge(Msmq.ACK_NACK_RECEIVE));
        Admin admin = admin();

        Future<Long> purged = inBackground(() -> admin.purgeQueue("orders"));
        send("other", "busy");
        only("other");

        assertThat(result(purged)).isEqualTo(DEPTH);
        assertThat(properties(drain(ACKS), Msmq.APP_SPECIFIC)).isEqualTo(all(i -> true));
    }

    @Everywhere(restarts = true)
    void aPurgeThatACrashInterruptsIsFinishedAtStartUp() throws Exception {
        fill(transacted(), i -> message(KILOBYTE).with(Msmq.APP_SPECIFIC, i).acknowledge(Msmq.ACK_NACK_RECEIVE));
        MessageConsumer acks = transacted().createConsumer(queue(ACKS));
        Admin admin = admin();
        var unused = inBackground(() -> admin.purgeQueue("orders"));
        next(acks);

        crash();
        send("orders", "after");

        eventually(() -> assertThat(depth("orders")).isOne());
        assertThat(properties(drain(ACKS), Msmq.APP_SPECIFIC)).isEqualTo(all(i -> true));
    }

    @Everywhere
    void aWholeBacklogCanComeOutOfItsDelayAndExpireAtOnce() throws Exception {
        fill(
                transacted(),
                i -> message(KILOBYTE)
                        .delay(1_000)
                        .timeToLive(i % 2 == 0 ? 0 : 60_000)
                        .journal(Msmq.DEADLETTER));

        advance(1_000);
        advance(60_000);

        assertThat(numbersOf(drain("orders"))).isEqualTo(all(i -> i % 2 == 0));
        assertThat(numbersOf(drain(Msmq.SYSTEM_DEADXACT))).isEqualTo(all(i -> i % 2 == 1));
    }

    @Everywhere
    void aMessageThatGoesFromMemoryToTheStoreTakesItsTimerAlong() throws Exception {
        try (Session session = transacted()) {
            MessageConsumer consumer = session.createConsumer(queue("orders"));
            for (int i = 0; i < 100; i++) {
                message(KILOBYTE.repeat(10)).nonPersistent().timeToLive(60_000).sendTo("orders");
                next(consumer);
            }
        }
        assertThat(depth("orders")).isEqualTo(100);

        advance(60_000);

        assertThat(depth("orders")).isZero();
    }

    @Everywhere
    void rollingBackAWholeBacklogKeepsItsOrderAndFlagsIt() throws Exception {
        fill(
                transacted(),
                i -> i % 2 == 0 ? message(KILOBYTE) : message(KILOBYTE).nonPersistent());
        Session session = transacted();
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        assertThat(drain(consumer)).hasSize(DEPTH);

        session.rollback();

        List<Message> again = drain(consumer);
        assertThat(numbersOf(again)).isEqualTo(all(i -> true));
        assertThat(again).map(Behaviour::deliveryCount).containsOnly(2);
    }

    @Everywhere(restarts = true)
    void aBodyIsStoredOnceForAllSubscriptionsAndLastsUntilTheLastHasIt() throws Exception {
        for (String name : numbers(40)) {
            session().createSharedDurableConsumer(topic("prices"), name).close();
        }
        String body = "x".repeat(100_000);
        for (int i = 0; i < 20; i++) {
            message(body).publishTo("prices");
        }
        stop();
        try (Stream<Path> files = Files.list(dataDirectory())) {
            long bytes = files.filter(file -> file.toString().endsWith(".db"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
            assertThat(bytes).as("H2's file, where 40 copies would take 80 MB").isBetween(2_000_000L, 8_000_000L);
        }

        for (String name : numbers(39)) {
            session().unsubscribe(name);
        }
        crash();

        assertThat(texts(drain(session().createSharedDurableConsumer(topic("prices"), "39"))))
                .hasSize(20)
                .containsOnly(body);
    }
}
