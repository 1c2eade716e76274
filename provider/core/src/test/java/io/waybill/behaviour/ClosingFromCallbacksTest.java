package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.waybill.Admin;
import io.waybill.QueueSettings;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.ServerSession;
import jakarta.jms.Session;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Closes each thing from each callback. It closes, or is refused where JMS says so; nothing hangs, and nothing is lost. */
class ClosingFromCallbacksTest extends Behaviour {
    private enum Callback {
        MESSAGE,
        SERVER_SESSION_MESSAGE,
        SERVER_SESSION_POOL,
        COMPLETION,
        FAILED_COMPLETION,
        EXCEPTION,
        BACKUP_OUTPUT
    }

    private enum Target {
        CONSUMER,
        CONNECTION_CONSUMER,
        PRODUCER,
        SESSION,
        OTHER_SESSION,
        CONNECTION,
        OTHER_CONNECTION,
        ADMIN,
        FACTORY
    }

    private static boolean isForbidden(Callback callback, Target target) {
        boolean own = target == Target.SESSION || target == Target.CONNECTION || target == Target.FACTORY;
        return switch (callback) {
            case MESSAGE, SERVER_SESSION_MESSAGE -> own;
            case COMPLETION, FAILED_COMPLETION -> own || target == Target.PRODUCER;
            default -> false;
        };
    }

    /** A factory with one of everything. */
    private final class Scene implements CompletionListener {
        final WaybillConnectionFactory factory = factory("");
        final List<Connection> others =
                List.of(factory.createConnection(), factory.createConnection(), factory.createConnection());
        final Connection connection = factory.createConnection();
        final Session session = connection.createSession();
        final Session otherSession = connection.createSession();
        final MessageProducer producer = session.createProducer(null);
        final Admin admin = factory.admin();
        final CompletableFuture<String> outcome = new CompletableFuture<>();
        final AtomicBoolean called = new AtomicBoolean();
        final AtomicInteger heard = new AtomicInteger();
        final String name;
        final Target target;
        final MessageConsumer consumer;
        final ConnectionConsumer connectionConsumer;

        Scene(Callback callback, Target target) throws JMSException {
            this.name = callback + "." + target;
            this.target = target;
            boolean pooled = callback.name().startsWith("SERVER_SESSION");
            consumer = session.createConsumer(queue(pooled ? "unused" : name));
            connectionConsumer = connection.createConnectionConsumer(
                    queue(pooled ? name : "unused"), null, () -> serverSession(callback), 1);
        }

        private ServerSession serverSession(Callback callback) {
            if (callback == Callback.SERVER_SESSION_POOL) {
                closeTarget();
            }
            return new ServerSession() {
                @Override
                public Session getSession() {
                    return session;
                }

                @Override
                public void start() {
                    new Thread(session).start();
                }
            };
        }

        void closeTarget() {
            if (called.getAndSet(true)) {
                return;
            }
            AutoCloseable closeable = switch (target) {
                case CONSUMER -> consumer;
                case CONNECTION_CONSUMER -> connectionConsumer::close;
                case PRODUCER -> producer;
                case SESSION -> session;
                case OTHER_SESSION -> otherSession;
                case CONNECTION -> connection;
                case OTHER_CONNECTION -> others.get(0);
                case ADMIN -> admin;
                case FACTORY -> factory;
            };
            try {
                closeable.close();
                outcome.complete("closed");
            } catch (jakarta.jms.IllegalStateException | IllegalStateRuntimeException forbidden) {
                outcome.complete("refused");
            } catch (Exception other) {
                outcome.completeExceptionally(other);
            }
        }

        void provoke(Callback callback) throws Exception {
            send(name, "one");
            MessageListener listener = message -> {
                heard.incrementAndGet();
                if (callback != Callback.SERVER_SESSION_POOL) {
                    closeTarget();
                }
            };
            switch (callback) {
                case MESSAGE -> consumer.setMessageListener(listener);
                case SERVER_SESSION_MESSAGE, SERVER_SESSION_POOL -> session.setMessageListener(listener);
                case COMPLETION -> producer.send(queue("replies"), session.createMessage(), this);
                case FAILED_COMPLETION -> producer.send(queue("full"), session.createMessage(), this);
                case EXCEPTION -> {
                    connection.setExceptionListener(failure -> closeTarget());
                    admin().createQueue(name + ".doomed");
                    session.createConsumer(queue(name + ".doomed")).setMessageListener(listener);
                    admin().deleteQueue(name + ".doomed");
                }
                case BACKUP_OUTPUT -> backUp();
            }
            if (!called.get()) {
                Throwable unused = catchThrowable(connection::start);
            }
        }

        private void backUp() {
            Throwable thrown = catchThrowable(() -> admin.backup(new OutputStream() {
                @Override
                public void write(int value) {
                    closeTarget();
                }
            }));
            assertThat(thrown != null).isEqualTo(target == Target.ADMIN || target == Target.FACTORY);
        }

        @Override
        public void onCompletion(Message message) {
            if (name.startsWith("COMPLETION")) {
                closeTarget();
            }
        }

        @Override
        public void onException(Message message, Exception failure) {
            closeTarget();
        }
    }

    @Everywhere
    void eachCallbackClosesEachThingOrIsRefusedWithNoEffect() throws Exception {
        admin().createQueue("full", QueueSettings.of(Map.of("maxMessages", "1")));
        send("full", "the only one");
        for (Callback callback : Callback.values()) {
            for (Target target : Target.values()) {
                Scene scene = new Scene(callback, target);
                scene.provoke(callback);
                assertThat(scene.outcome)
                        .as(scene.name)
                        .succeedsWithin(Duration.ofMillis(PATIENCE_MS))
                        .isEqualTo(isForbidden(callback, target) ? "refused" : "closed");
                if (isForbidden(callback, target)) {
                    scene.connection.createSession();
                    for (Connection other : scene.others) {
                        assertThatCode(other::createSession).as(scene.name).doesNotThrowAnyException();
                    }
                }
                scene.factory.close();
                assertThat(scene.heard.get() + drain(scene.name).size())
                        .as("the message of %s", scene.name)
                        .isOne();
            }
        }
    }
}
