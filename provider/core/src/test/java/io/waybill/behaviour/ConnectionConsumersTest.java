package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.ServerSession;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.XASession;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** The application server's way to consume: a {@link ConnectionConsumer} over a pool of sessions. */
class ConnectionConsumersTest extends Behaviour {
    private final List<String> seen = new CopyOnWriteArrayList<>();

    /** What a container does around {@code Session.run}. */
    private interface Turn {
        void take(Session session) throws Exception;
    }

    /** A pool that blocks while all its sessions are busy, as containers' pools do. */
    private static final class Pool implements ServerSessionPool {
        final BlockingQueue<Optional<Session>> idle = new LinkedBlockingQueue<>();
        final CountDownLatch asked = new CountDownLatch(1);
        private final Turn turn;

        Pool(Turn turn) {
            this.turn = turn;
        }

        Pool add(Session session, MessageListener listener) throws JMSException {
            session.setMessageListener(listener);
            idle.add(Optional.of(session));
            return this;
        }

        /** Makes one request fail. */
        void fail() {
            idle.add(Optional.empty());
        }

        @Override
        public ServerSession getServerSession() throws JMSException {
            asked.countDown();
            try {
                return lend(idle.take().orElseThrow(() -> new JMSException("The pool is closed.")));
            } catch (InterruptedException interrupted) {
                throw new AssertionError(interrupted);
            }
        }

        private ServerSession lend(Session session) {
            return new ServerSession() {
                @Override
                public Session getSession() {
                    return session;
                }

                @Override
                public void start() {
                    var unused = inBackground(() -> {
                        turn.take(session);
                        return idle.add(Optional.of(session));
                    });
                }
            };
        }
    }

    private void note(Message message) {
        seen.add(text(message));
    }

    @Everywhere
    void sessionsOfThePoolShareTheMessagesAndEachIsConsumedOnce() throws Exception {
        send("orders", numbers(200));
        CountDownLatch together = new CountDownLatch(3);
        Pool pool = new Pool(Session::run);
        for (int i = 0; i < 3; i++) {
            pool.add(session(Session.AUTO_ACKNOWLEDGE), message -> {
                together.countDown();
                await(together);
                note(message);
            });
        }

        connection().createConnectionConsumer(queue("orders"), null, pool, 5);

        eventually(() -> assertThat(depth("orders")).isZero());
        assertThat(seen).containsExactlyInAnyOrderElementsOf(numbers(200));
    }

    @Everywhere
    void anXaPoolCommitsOrRollsBackEachMessageWithItsReply() throws Exception {
        start("queue.orders.maxDeliveries=3");
        send("orders", "a", "poison", "b", "c");
        AtomicInteger branches = new AtomicInteger();
        ThreadLocal<String> handled = new ThreadLocal<>();
        Pool pool = new Pool(session -> {
            XAResource resource = ((XASession) session).getXAResource();
            Xid xid = xid(branches.incrementAndGet());
            resource.start(xid, XAResource.TMNOFLAGS);
            session.run();
            resource.end(xid, XAResource.TMSUCCESS);
            if ("poison".equals(handled.get())) {
                resource.rollback(xid);
            } else if (resource.prepare(xid) == XAResource.XA_OK) {
                resource.commit(xid, false);
            }
        });
        for (XASession session : List.of(xaSession(), xaSession())) {
            pool.add(session, listener(message -> {
                note(message);
                handled.set(text(message));
                message(text(message)).sendIn(session, "replies");
            }));
        }

        connection().createConnectionConsumer(queue("orders"), null, pool, 1);

        eventually(() -> assertThat(depth("orders")).isZero());
        assertThat(seen).containsExactlyInAnyOrder("a", "b", "c", "poison", "poison", "poison");
        assertThat(texts(drain("replies"))).containsExactlyInAnyOrder("a", "b", "c");
        assertThat(text(only(Msmq.SYSTEM_DEADXACT))).isEqualTo("poison");
    }

    @Everywhere
    void aListenerThatThrowsGetsThatMessageAgainAndNoOther() throws Exception {
        send("orders", numbers(20));
        Pool pool = new Pool(Session::run).add(session(Session.DUPS_OK_ACKNOWLEDGE), message -> {
            note(message);
            assertThat(text(message) + "x" + deliveryCount(message)).isNotEqualTo("7x1");
        });

        connection().createConnectionConsumer(queue("orders"), null, pool, 10);

        eventually(() -> assertThat(depth("orders")).isZero());
        assertThat(seen)
                .hasSize(21)
                .containsAll(numbers(20))
                .filteredOn("7"::equals)
                .hasSize(2);
    }

    @Everywhere
    void everyKindOfSubscriptionCanFeedAPool() throws Exception {
        Connection connection = connect("shop");
        Pool pool = new Pool(Session::run).add(connection.createSession(), this::note);
        Topic prices = topic("prices");
        connection.createConnectionConsumer(prices, "JMSPriority = 9", pool, 1);
        connection.createSharedConnectionConsumer(prices, "passing", null, pool, 1);
        connection.createSharedDurableConnectionConsumer(prices, "shared", null, pool, 1);
        connection
                .createDurableConnectionConsumer(prices, "alone", null, pool, 1)
                .close();

        message("plain").publishTo("prices");
        message("urgent").priority(9).publishTo("prices");
        connection.createDurableConnectionConsumer(prices, "alone", null, pool, 1);

        eventually(() -> assertThat(seen)
                .containsExactlyInAnyOrder("plain", "plain", "plain", "urgent", "urgent", "urgent", "urgent"));
    }

    @Everywhere
    void aMessageThatWaitsForAnExhaustedPoolCanGoToAnotherConsumer() throws Exception {
        send("orders", "order");
        Pool pool = new Pool(Session::run);
        ConnectionConsumer consumer = connection().createConnectionConsumer(queue("orders"), null, pool, 5);
        await(pool.asked);

        assertThat(only("orders").getJMSRedelivered()).isFalse();

        consumer.close();
        pool.fail();
    }

    @Everywhere
    void closingWhileThePoolIsExhaustedGivesBackEverythingUnflagged() throws Exception {
        send("orders", numbers(10));
        Pool pool = new Pool(Session::run);
        ConnectionConsumer consumer = connection().createConnectionConsumer(queue("orders"), null, pool, 5);
        await(pool.asked);

        consumer.close();
        pool.fail();

        List<Message> rest = drain("orders");
        assertThat(texts(rest)).isEqualTo(numbers(10));
        assertThat(rest).map(Behaviour::deliveryCount).containsOnly(1);
    }

    @Everywhere
    void whatASessionWasLoadedWithAndNeverRanReturnsUnflagged() throws Exception {
        send("orders", "order");
        CountDownLatch loaded = new CountDownLatch(1);
        try (Connection connection = connect()) {
            Pool pool = new Pool(neverRun -> loaded.countDown()).add(connection.createSession(), this::note);
            connection.createConnectionConsumer(queue("orders"), null, pool, 1);
            await(loaded);
        }

        assertThat(deliveryCount(only("orders"))).isOne();
    }

    @Everywhere
    void aPoolThatFailsIsAskedAgainAndNothingIsCharged() throws Exception {
        send("orders", "order");
        Pool pool = new Pool(Session::run);
        pool.fail();
        pool.add(session(Session.AUTO_ACKNOWLEDGE), message -> seen.add(text(message) + deliveryCount(message)));

        connection().createConnectionConsumer(queue("orders"), null, pool, 1);

        eventually(() -> assertThat(seen).containsExactly("order1"));
    }
}
