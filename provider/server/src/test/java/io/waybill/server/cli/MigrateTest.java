package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.WaybillConnectionFactory;
import io.waybill.server.transfer.Bookmarks;
import io.waybill.server.transfer.Translator;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.naming.Context;
import javax.naming.spi.InitialContextFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Migrates from a provider that fails where the test says. {@link BrokersIT} has real ones, and real kills. */
public class MigrateTest extends TransferFixture {
    private static volatile WaybillConnectionFactory behind;
    private static volatile Meddler meddler;

    private Path jndi;

    /** Stands between the command and each call that it makes of the other provider. */
    interface Meddler {
        Object call(String method, Callable<Object> proceed) throws Exception;
    }

    /** The test's own queue manager, in the guise of another provider. */
    public static final class Disguised implements InitialContextFactory {
        @Override
        public Context getInitialContext(Hashtable<?, ?> environment) {
            return (Context) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Context.class},
                    (proxy, method, arguments) -> arguments == null ? null : disguise(behind));
        }

        private static Object disguise(Object target) {
            Class<?>[] types = Stream.of(
                            ConnectionFactory.class,
                            Connection.class,
                            Session.class,
                            MessageConsumer.class,
                            ObjectMessage.class,
                            jakarta.jms.TextMessage.class)
                    .filter(type -> type.isInstance(target))
                    .toArray(Class<?>[]::new);
            return types.length == 0
                    ? target
                    : Proxy.newProxyInstance(
                            Disguised.class.getClassLoader(),
                            types,
                            (proxy, method, arguments) -> meddler.call(method.getName(), () -> {
                                try {
                                    // Waits for nothing and yet misses nothing, so that no test depends on time.
                                    return disguise(
                                            method.getName().equals("receive")
                                                    ? ((MessageConsumer) target).receiveNoWait()
                                                    : method.invoke(target, arguments));
                                } catch (InvocationTargetException thrown) {
                                    throw (Exception) thrown.getCause();
                                }
                            }));
        }
    }

    @Override
    String settings() {
        return "&maxTransactionMessages=4&queue.old.maxDeliveries=0&queue.old.immediateDeliveries=1000";
    }

    @BeforeEach
    void describeTheOtherProvider() throws IOException {
        behind = factory;
        meddler = (method, proceed) -> proceed.call();
        jndi = Files.writeString(
                directory.resolve("old.properties"),
                "\uFEFFjava.naming.factory.initial = " + Disguised.class.getName() + " \r\nx.password=hunter2\r\n",
                StandardCharsets.UTF_16LE);
    }

    private Outcome migrate(String... options) {
        List<String> command = new ArrayList<>(List.of("migrate", "old", "new", "--jndi", jndi.toString()));
        command.addAll(List.of(options));
        return run(command.toArray(String[]::new));
    }

    private void migrateAll(String... options) throws IOException {
        migrate(options).expect(Exit.DONE);
        assertThat(browse("old")).isEmpty();
    }

    private List<String> fill(int count) throws JMSException {
        List<String> bodies =
                IntStream.range(0, count).mapToObj(Integer::toString).toList();
        for (String body : bodies) {
            send("old", session.createTextMessage(body));
        }
        return bodies;
    }

    private static void failAtCommit(int which, boolean afterIt) {
        AtomicInteger commits = new AtomicInteger();
        meddler = (method, proceed) -> {
            if (method.equals("commit") && commits.incrementAndGet() == which) {
                throw new JMSException("cut off, " + (afterIt ? proceed.call() : "early"));
            }
            return proceed.call();
        };
    }

    @Test
    void aWholeRunKeepsOrderAndIdsAndLeavesNoBookmark() throws Exception {
        fill(8);
        List<Object> ids =
                browse("old").stream().map(message -> message.get("id")).toList();

        migrateAll();

        assertThat(browse("new")).extracting(message -> message.get("id")).isEqualTo(ids);
        assertThat(browse(Bookmarks.DEFAULT_QUEUE)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachMessageMovesOnceHoweverOftenTheSourcesCommitIsCutOff(boolean afterIt) throws Exception {
        List<String> bodies = fill(20);
        // More runs than the deliveries that would make a dead letter of a bookmark that was received.
        for (int run = 0; run < 12; run++) {
            failAtCommit(1, afterIt);
            assertThat(migrate().expect(Exit.FAILED).err()).contains("cut off");
        }
        meddler = (method, proceed) -> proceed.call();

        migrateAll();

        assertThat(bodiesIn("new")).isEqualTo(bodies);
    }

    @Test
    void aBatchThatTheSourceHoldsBackIsRecognisedRunsLater() throws Exception {
        List<String> bodies = fill(9);
        failAtCommit(1, false);
        migrate().expect(Exit.FAILED);
        Session zombie = connection.createSession(Session.SESSION_TRANSACTED);
        assertThat(zombie.createConsumer(session.createQueue("old")).receive().getBody(String.class))
                .isEqualTo("0");
        migrateAll();
        zombie.close();

        migrateAll();

        assertThat(bodiesIn("new")).isEqualTo(bodies);
    }

    @Test
    void aSecondRunAtTheSameTimeIsRefused() throws Exception {
        List<Outcome> second = new ArrayList<>();
        meddler = (method, proceed) -> {
            if (method.equals("start")) {
                second.add(migrate());
            }
            return proceed.call();
        };

        migrate().expect(Exit.DONE);

        assertThat(second.get(0).expect(Exit.FAILED).err()).contains("running elsewhere");
    }

    @Test
    void aMessageWithoutAnIdMovesOnlyIfDuplicatesAreAllowed() throws Exception {
        fill(1);
        meddler = (method, proceed) -> method.equals("getJMSMessageID") ? null : proceed.call();

        assertThat(migrate().expect(Exit.FAILED).err()).contains("--allow-duplicates");
        assertThat(bodiesIn("old")).hasSize(1);
        migrateAll("--allow-duplicates");
        assertThat(bodiesIn("new")).containsExactly("0");
    }

    @Test
    void anUnknownProvidersObjectIsDeserialisedOnlyOnRequest() throws Exception {
        Message object = session.createObjectMessage("tea");
        send("old", object);

        assertThat(migrate().expect(Exit.FAILED).err()).contains(object.getJMSMessageID(), "--deserialise");
        migrateAll("--deserialise");
        assertThat(messagesIn("new").get(0).getBody(String.class)).isEqualTo("tea");
    }

    @Test
    void whatJmsOrWaybillDoesNotAllowIsConvertedOrLeftOutWithANote() throws Exception {
        Message message = session.createTextMessage("tea");
        message.setJMSCorrelationIDAsBytes(new byte[] {-1, 0});
        send("old", message);
        meddler = (method, proceed) -> switch (method) {
            case "getJMSMessageID" -> "ID:host-1:1:1";
            case "getPropertyNames" -> Collections.enumeration(List.of("_AMQ_DUPL_ID", "digest"));
            case "getObjectProperty" -> new byte[] {1, 2, 3};
            default -> proceed.call();
        };

        assertThat(migrate().expect(Exit.DONE).err()).contains("'_AMQ_DUPL_ID' is left out", "'digest' holds bytes");

        assertThat(messagesIn("new").get(0).getJMSCorrelationIDAsBytes()).containsExactly(-1, 0);
        assertThat(browse("new").get(0).get("properties"))
                .isEqualTo(Map.of("digest", "AQID", Translator.ORIGINAL_ID, "ID:host-1:1:1", "JMSXDeliveryCount", 1));
    }

    @Test
    void aFullQueueStopsTheRunAndLosesNothing() throws Exception {
        output("queue", "create", "new", "--max-messages", "4");
        List<String> bodies = fill(8);

        assertThat(migrate().expect(Exit.FAILED).err()).contains("is full", "none is lost");
        output("queue", "configure", "new", "--max-messages", "100");
        migrateAll();

        assertThat(bodiesIn("new")).isEqualTo(bodies);
    }

    @Test
    void theOtherProvidersErrorsRepeatNoPassword() {
        meddler = (method, proceed) -> {
            throw new JMSException("tcp://ann:swordfish@127.0.0.1?jms.password=opensesame refused hunter2");
        };

        assertThat(migrate().expect(Exit.FAILED).err())
                .contains("Cannot connect", "127.0.0.1")
                .doesNotContain("swordfish", "opensesame", "hunter2");
    }

    @Test
    void missingJarsOrSettingsAreNamed() throws Exception {
        assertThat(migrate("--class-path", "absent.jar").expect(Exit.USAGE).err())
                .contains("no file 'absent.jar'");
        Files.writeString(jndi, "java.naming.factory.initial=com.example.Names");
        assertThat(migrate().expect(Exit.USAGE).err()).contains("com.example.Names", "--class-path");
        Files.writeString(jndi, "");
        assertThat(migrate().expect(Exit.USAGE).err()).contains("does not set java.naming.factory.initial");
    }
}
