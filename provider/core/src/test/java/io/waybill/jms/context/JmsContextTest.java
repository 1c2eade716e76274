package io.waybill.jms.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import jakarta.jms.XAJMSContext;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lifetime of contexts, and receiving through them. */
class JmsContextTest {
    private static final long WAIT_MS = 10_000;

    @AutoClose
    private final WaybillConnectionFactory factory = new WaybillConnectionFactory("waybill:mem:" + UUID.randomUUID());

    @AutoClose
    private final JMSContext context = factory.createContext();

    private final Queue orders = context.createQueue("orders");

    private void assertClientIdIsFree(String clientId) {
        try (JMSContext next = factory.createContext()) {
            next.setClientID(clientId);
            assertThat(next.getClientID()).isEqualTo(clientId);
        }
    }

    @Test
    void aClientIdCanBeSetOnlyBeforeAnyOtherUse() {
        assertClientIdIsFree("first");
        assertThatThrownBy(() -> context.setClientID("late")).isInstanceOf(IllegalStateRuntimeException.class);
    }

    @Test
    void theConnectionClosesWithTheLastContextThatSharesIt() {
        JMSContext first = factory.createContext();
        first.setClientID("shop");
        JMSContext second = first.createContext(JMSContext.CLIENT_ACKNOWLEDGE);
        first.close();
        first.close();
        assertThat(second.getSessionMode()).isEqualTo(JMSContext.CLIENT_ACKNOWLEDGE);
        assertThatThrownBy(() -> assertClientIdIsFree("shop")).isInstanceOf(InvalidClientIDRuntimeException.class);
        second.close();
        assertClientIdIsFree("shop");
    }

    @Test
    void anXaContextThatWasOnlyUsedToMakeAnotherDoesNotKeepTheConnectionOpen() {
        XAJMSContext abandoned = factory.createXAContext();
        abandoned.setClientID("shop");
        try (XAJMSContext used = (XAJMSContext) abandoned.createContext(JMSContext.AUTO_ACKNOWLEDGE)) {
            assertThat(used.getXAResource()).isNotNull();
        }
        assertClientIdIsFree("shop");
    }

    @Test
    void anXaContextThatIsInUseOutlivesTheOneItMade() {
        try (XAJMSContext first = factory.createXAContext()) {
            JMSContext second = first.createContext(JMSContext.AUTO_ACKNOWLEDGE);
            JMSProducer producer = first.createProducer();
            second.close();
            producer.send(orders, "still open");
        }
        assertThat(context.createConsumer(orders).receiveBody(String.class, WAIT_MS))
                .isEqualTo("still open");
    }

    @Test
    void aClosedContextRefusesEverythingButClose() {
        JMSProducer producer = context.createProducer();
        JMSConsumer consumer = context.createConsumer(orders);
        Message message = context.createMessage();
        context.close();
        List<Runnable> calls = List.of(
                context::createProducer,
                context::createMessage,
                context::acknowledge,
                context::start,
                context::getAutoStart,
                () -> context.createContext(JMSContext.AUTO_ACKNOWLEDGE),
                () -> producer.send(orders, message),
                consumer::receiveNoWait);
        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call::run).isInstanceOf(IllegalStateRuntimeException.class));
    }

    @Test
    void anUnknownSessionModeIsRefused() {
        assertThatThrownBy(() -> factory.createContext(4)).isInstanceOf(JMSRuntimeException.class);
        assertThatThrownBy(() -> context.createContext(-1)).hasMessageContaining("-1 is not a session mode");
    }

    @Test
    void withoutAutoStartNothingIsDeliveredUntilStart() {
        context.setAutoStart(false);
        context.createProducer().send(orders, "order 1");
        JMSConsumer consumer = context.createConsumer(orders);
        assertThat(consumer.receiveNoWait()).isNull();
        context.start();
        assertThat(consumer.receiveBody(String.class)).isEqualTo("order 1");
    }

    @Test
    void acknowledgeCoversEverythingReceivedSoFar() {
        context.createProducer().send(orders, "1").send(orders, "2").send(orders, "3");
        try (JMSContext client = context.createContext(JMSContext.CLIENT_ACKNOWLEDGE)) {
            JMSConsumer consumer = client.createConsumer(orders);
            consumer.receive(WAIT_MS);
            consumer.receive(WAIT_MS);
            client.acknowledge();
            consumer.receive(WAIT_MS);
            client.recover();
            assertThat(consumer.receiveBody(String.class, WAIT_MS)).isEqualTo("3");
        }
    }

    @Test
    void aTransactedContextSendsOnlyWhatItCommits() {
        try (JMSContext transacted = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            transacted.createProducer().send(orders, "dropped");
            transacted.rollback();
            transacted.createProducer().send(orders, "kept");
            transacted.commit();
        }
        assertThat(context.createConsumer(orders).receiveBody(String.class, WAIT_MS))
                .isEqualTo("kept");
        assertThatThrownBy(context::commit).isInstanceOf(IllegalStateRuntimeException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {JMSContext.AUTO_ACKNOWLEDGE, JMSContext.DUPS_OK_ACKNOWLEDGE})
    void aBodyOfTheWrongTypeComesAgainFirstAndUnflaggedWhenAcknowledgmentIsAutomatic(int mode) throws JMSException {
        context.createProducer().send(orders, "1").send(orders, "2");
        try (JMSContext receiver = factory.createContext(mode)) {
            JMSConsumer consumer = receiver.createConsumer(orders);
            assertThatThrownBy(() -> consumer.receiveBody(Map.class, WAIT_MS))
                    .isInstanceOf(MessageFormatRuntimeException.class);
            Message again = consumer.receive(WAIT_MS);
            assertThat(again.getBody(String.class)).isEqualTo("1");
            assertThat(again.getJMSRedelivered()).isFalse();
            assertThat(again.getIntProperty("JMSXDeliveryCount")).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {JMSContext.CLIENT_ACKNOWLEDGE, JMSContext.SESSION_TRANSACTED})
    void aBodyOfTheWrongTypeCountsAsDeliveredWhenTheApplicationAcknowledges(int mode) {
        context.createProducer().send(orders, "1").send(orders, "2");
        try (JMSContext receiver = factory.createContext(mode)) {
            JMSConsumer consumer = receiver.createConsumer(orders);
            assertThatThrownBy(() -> consumer.receiveBody(Map.class, WAIT_MS))
                    .isInstanceOf(MessageFormatRuntimeException.class);
            assertThat(consumer.receiveBody(String.class, WAIT_MS)).isEqualTo("2");
        }
    }

    @Test
    void receiveBodyRefusesAStreamMessageAndAPlainOne() {
        JMSConsumer consumer = context.createConsumer(orders);
        for (Message message : List.of(context.createStreamMessage(), context.createMessage())) {
            context.createProducer().send(orders, message);
            assertThatThrownBy(() -> consumer.receiveBody(Object.class, WAIT_MS))
                    .isInstanceOf(MessageFormatRuntimeException.class);
            assertThat(consumer.receive(WAIT_MS)).hasSameClassAs(message);
        }
    }

    @Test
    void receiveBodyGivesNullWhenNothingComes() {
        JMSConsumer consumer = context.createConsumer(orders);
        assertThat(consumer.receiveBodyNoWait(String.class)).isNull();
        assertThat(consumer.receiveBody(String.class, 1)).isNull();
    }

    @Test
    void aListenerMayNeitherCloseNorStopItsOwnContextWhichStaysUsable() throws Exception {
        CompletableFuture<List<Throwable>> thrown = new CompletableFuture<>();
        context.createProducer().send(orders, "order 1");
        context.createConsumer(orders)
                .setMessageListener(message ->
                        thrown.complete(Arrays.asList(catchThrowable(context::close), catchThrowable(context::stop))));
        assertThat(thrown.get())
                .hasOnlyElementsOfType(IllegalStateRuntimeException.class)
                .doesNotContainNull();
        assertThat(context.getAutoStart()).isTrue();
    }

    @Test
    void closeWaitsForAListenerWhichCanStillSendAndCommit() throws Exception {
        JMSContext worker = factory.createContext(JMSContext.SESSION_TRANSACTED);
        Queue replies = context.createQueue("replies");
        Thread closer = new Thread(worker::close);
        worker.createConsumer(orders).setMessageListener(message -> {
            closer.start();
            await().until(() ->
                    closer.getState() == Thread.State.WAITING || closer.getState() == Thread.State.TIMED_WAITING);
            worker.createProducer().send(replies, "done");
            worker.commit();
        });
        context.createProducer().send(orders, "order 1");
        assertThat(context.createConsumer(replies).receiveBody(String.class, WAIT_MS))
                .isEqualTo("done");
        closer.join();
    }

    @Test
    void errorsKeepTheirKindAndCode() {
        assertThatThrownBy(() -> context.createConsumer(orders, "a = ("))
                .isInstanceOfSatisfying(
                        InvalidSelectorRuntimeException.class,
                        error -> assertThat(error.getErrorCode()).isEqualTo("BAD_SELECTOR"));
        assertThatThrownBy(() -> context.createConsumer(null)).isInstanceOf(InvalidDestinationRuntimeException.class);
    }

    @Test
    void aSharedDurableSubscriptionKeepsMessagesUntilItIsUnsubscribed() {
        Topic prices = context.createTopic("prices");
        context.createSharedDurableConsumer(prices, "audit").close();
        context.createProducer().send(prices, "kept").send(prices, "dropped");
        try (JMSConsumer consumer = context.createSharedDurableConsumer(prices, "audit")) {
            assertThat(consumer.receiveBody(String.class, WAIT_MS)).isEqualTo("kept");
        }
        context.unsubscribe("audit");
        assertThat(context.createSharedDurableConsumer(prices, "audit").receiveNoWait())
                .isNull();
    }
}
