package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** One {@code JMSXGroupID} goes to one consumer at a time, in order. */
class GroupsTest extends Behaviour {
    private void sendGrouped(String... texts) throws JMSException {
        for (String text : texts) {
            message(text).group(text.substring(0, 1)).sendTo("orders");
        }
    }

    @Everywhere
    void aGroupStaysWithItsConsumerWhileOtherGroupsGoElsewhere() throws Exception {
        sendGrouped("a1");
        MessageConsumer one = session().createConsumer(queue("orders"));
        MessageConsumer other = session().createConsumer(queue("orders"));
        next(one);

        sendGrouped("a2", "b1", "a3", "b2");

        assertThat(texts(drain(other))).containsExactly("b1", "b2");
        assertThat(texts(drain(one))).containsExactly("a2", "a3");
    }

    @Everywhere
    void aGroupMovesOnlyOnceItsConsumerHasLeftAndSettled() throws Exception {
        sendGrouped("a1", "a2", "a3");
        Session leaving = transacted();
        MessageConsumer one = leaving.createConsumer(queue("orders"));
        MessageConsumer other = session().createConsumer(queue("orders"));
        next(one);
        one.close();
        assertThat(drain(other)).isEmpty();

        leaving.rollback();

        assertThat(texts(drain(other))).containsExactly("a1", "a2", "a3");
    }

    @Everywhere
    void aGroupThatAnIdleConsumerOnlyPrefetchedGoesToOneThatWaits() throws Exception {
        send("orders", "warm", "warm");
        MessageConsumer idle = session().createConsumer(queue("orders"));
        next(idle);
        next(idle);
        sendGrouped("a1", "a2");

        MessageConsumer waiting = connect().createSession().createConsumer(queue("orders"));

        assertThat(texts(List.of(next(waiting), next(waiting)))).containsExactly("a1", "a2");
        assertThat(drain(idle)).isEmpty();
    }

    @Everywhere
    void competingListenersThatFailAndLeaveKeepEachGroupInOrder() throws Exception {
        start("memoryLimit=1MiB");
        Session sending = transacted();
        for (int i = 0; i < 400; i++) {
            message("x".repeat(2_000))
                    .group("g" + i % 20)
                    .with("number", i / 20)
                    .sendIn(sending, "orders");
        }
        Map<Object, List<String>> seen = new ConcurrentHashMap<>();
        AtomicInteger handled = new AtomicInteger();
        List<Session> sessions = List.of(transacted(), transacted(), transacted());
        for (Session session : sessions) {
            session.createConsumer(queue("orders")).setMessageListener(listener(message -> {
                if (handled.incrementAndGet() % 17 == 0 && !message.getJMSRedelivered()) {
                    session.rollback();
                } else {
                    seen.computeIfAbsent(property(message, "JMSXGroupID"), group -> new CopyOnWriteArrayList<>())
                            .add(message.getStringProperty("number"));
                    session.commit();
                }
            }));
        }

        sending.commit();
        eventually(() -> assertThat(handled).hasValueGreaterThan(100));
        sessions.get(0).close();

        eventually(() -> assertThat(depth("orders")).isZero());
        assertThat(seen.values()).hasSize(20).containsOnly(numbers(20));
    }
}
