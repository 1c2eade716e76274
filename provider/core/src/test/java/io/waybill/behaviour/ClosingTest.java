package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** Stopping and closing, from other threads and from callbacks. */
class ClosingTest extends Behaviour {
    /** Starts a call, and returns once its thread is waiting. */
    private static <T> Future<T> blocked(Callable<T> call) {
        AtomicReference<Thread> thread = new AtomicReference<>();
        Future<T> future = inBackground(() -> {
            thread.set(Thread.currentThread());
            return call.call();
        });
        eventually(() -> assertThat(thread.get())
                .isNotNull()
                .extracting(Thread::getState)
                .isIn(Thread.State.WAITING, Thread.State.TIMED_WAITING));
        return future;
    }

    @Everywhere
    void aReceiveTimesOutWhileStoppedAndGoesOnAfterStart() throws Exception {
        Connection connection = connect();
        MessageConsumer consumer = connection.createSession().createConsumer(queue("orders"));
        Future<Message> waiting = blocked(consumer::receive);
        MessageConsumer timed = connection.createSession().createConsumer(queue("orders"));

        connection.stop();
        send("orders", "order");

        assertThat(timed.receive(50)).isNull();
        assertThat(timed.receiveNoWait()).isNull();
        assertThat(waiting).isNotDone();
        connection.start();
        assertThat(text(result(waiting))).isEqualTo("order");
    }

    @Everywhere
    void closingAConsumerSessionConnectionOrFactoryEndsAReceiveWithNull() throws Exception {
        for (int level = 0; level < 4; level++) {
            WaybillConnectionFactory factory = factory("");
            Connection connection = started(factory.createConnection());
            Session session = connection.createSession();
            MessageConsumer consumer = session.createConsumer(session.createQueue("orders"));
            Future<Message> waiting = blocked(consumer::receive);

            List.<AutoCloseable>of(consumer, session, connection, factory)
                    .get(level)
                    .close();

            assertThat(result(waiting)).isNull();
        }
    }

    @Everywhere
    void closeAndStopWaitForAListenerWhichCanStillReplyAndCommit() throws Exception {
        for (boolean closes : List.of(true, false)) {
            Connection connection = connect();
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            CountDownLatch entered = new CountDownLatch(1);
            CountDownLatch released = new CountDownLatch(1);
            session.createConsumer(queue("requests")).setMessageListener(listener(message -> {
                entered.countDown();
                await(released);
                message("reply").sendIn(session, "replies");
                session.commit();
            }));
            send("requests", "first", "second");
            await(entered);
            Future<Object> ending = blocked(() -> {
                (closes ? connection : (AutoCloseable) connection::stop).close();
                return null;
            });

            released.countDown();
            result(ending);

            only("replies");
            assertThat(text(only("requests"))).isEqualTo("second");
        }
    }

    @Everywhere
    void aListenerMayCloseItsConsumerButNotStopOrCloseItsSessionOrConnection() throws Exception {
        send("orders", "first", "second");
        Connection connection = connect();
        Session session = connection.createSession();
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        List<JMSException> thrown = new CopyOnWriteArrayList<>();

        consumer.setMessageListener(listener(message -> {
            for (AutoCloseable call : List.<AutoCloseable>of(connection::stop, connection, session)) {
                thrown.add(refused("ILLEGAL_STATE", call::close));
            }
            consumer.close();
        }));

        eventually(() -> assertThat(depth("orders")).isOne());
        assertThat(thrown).hasSize(3).hasOnlyElementsOfType(jakarta.jms.IllegalStateException.class);
        assertThat(text(only("orders"))).isEqualTo("second");
    }

    @Everywhere(restarts = true)
    void anExceptionListenerHearsOfAStoppedQueueManagerOnceAndMayCloseItsConnection() throws Exception {
        Connection connection = connect();
        List<JMSException> heard = new CopyOnWriteArrayList<>();
        connection.setExceptionListener(loss -> {
            listener(none -> connection.close()).onMessage(null);
            heard.add(loss);
        });
        connection.createSession().createConsumer(queue("orders")).setMessageListener(message -> {});

        manager().crash();

        eventually(() -> assertThat(heard).hasSize(1));
        assertThat(heard.get(0).getErrorCode()).isEqualTo("MQ_ERROR_SERVICE_NOT_AVAILABLE");
    }

    @Everywhere
    void anInterruptEndsAReceiveButHarmsNoSendCommitOrClose() throws Exception {
        Session session = transacted();
        MessageConsumer consumer = session.createConsumer(queue("empty"));

        Future<Boolean> stillInterrupted = inBackground(() -> {
            Thread.currentThread().interrupt();
            refused("INTERRUPTED", consumer::receive);
            message("order").sendIn(session, "orders");
            session.commit();
            session.close();
            return Thread.interrupted();
        });

        assertThat(result(stillInterrupted)).isTrue();
        only("orders");
    }

    @Everywhere
    void interruptsDuringALoneSendersSyncsLoseNothing() throws Exception {
        List<String> texts = numbers(500);
        AtomicReference<Thread> sender = new AtomicReference<>();
        session();

        Future<Boolean> sent = inBackground(() -> {
            sender.set(Thread.currentThread());
            for (String text : texts) {
                message(text).sendTo("orders");
            }
            return true;
        });
        while (!sent.isDone()) {
            Optional.ofNullable(sender.get()).ifPresent(Thread::interrupt);
            LockSupport.parkNanos(50_000);
        }

        assertThat(result(sent)).isTrue();
        assertThat(texts(drain("orders"))).isEqualTo(texts);
    }
}
