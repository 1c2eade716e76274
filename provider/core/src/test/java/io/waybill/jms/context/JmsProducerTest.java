package io.waybill.jms.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.MessageNotWriteableRuntimeException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.TextMessage;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JmsProducerTest {
    private static final long WAIT_MS = 10_000;

    @AutoClose
    private final WaybillConnectionFactory factory = new WaybillConnectionFactory("waybill:mem:" + UUID.randomUUID());

    @AutoClose
    private final JMSContext context = factory.createContext();

    private final Queue orders = context.createQueue("orders");
    private final JMSConsumer consumer = context.createConsumer(orders);

    private record OnCompletion(Consumer<Message> action) implements CompletionListener {
        @Override
        public void onCompletion(Message message) {
            action.accept(message);
        }

        @Override
        public void onException(Message message, Exception failure) {
            throw new AssertionError(failure);
        }
    }

    @Test
    void eachTypeOfBodyIsSentAsItsTypeOfMessage() {
        context.createProducer()
                .send(orders, "text")
                .send(orders, new byte[] {1})
                .send(orders, Map.<String, Object>of("n", 2))
                .send(orders, Duration.ofDays(3));
        assertThat(consumer.receiveBody(String.class, WAIT_MS)).isEqualTo("text");
        assertThat(consumer.receiveBody(byte[].class, WAIT_MS)).containsExactly(1);
        assertThat((Object) consumer.receiveBody(Map.class, WAIT_MS)).isEqualTo(Map.of("n", 2));
        assertThat(consumer.receiveBody(Duration.class, WAIT_MS)).hasDays(3);
    }

    @Test
    void aNullBodyGivesAMessageOfThatTypeWithoutOne() throws JMSException {
        context.createProducer()
                .send(orders, (String) null)
                .send(orders, (byte[]) null)
                .send(orders, (Map<String, Object>) null)
                .send(orders, (Serializable) null);
        for (Class<?> type : List.of(TextMessage.class, BytesMessage.class, MapMessage.class, ObjectMessage.class)) {
            Message received = consumer.receive(WAIT_MS);
            assertThat(received).isInstanceOf(type);
            assertThat(received.getBody(Object.class)).isNull();
        }
    }

    @Test
    void theProducersHeadersAndPropertiesOverrideTheMessagesOwn() throws JMSException {
        Message message = context.createMessage();
        message.setJMSType("kept");
        message.setJMSCorrelationID("replaced");
        message.setIntProperty("a", 1);
        message.setIntProperty("b", 1);
        context.createProducer()
                .setJMSCorrelationID("c1")
                .setJMSReplyTo(orders)
                .setProperty("b", 2L)
                .send(orders, message);
        Message received = consumer.receive(WAIT_MS);
        assertThat(received.getJMSType()).isEqualTo("kept");
        assertThat(received.getJMSCorrelationID()).isEqualTo("c1");
        assertThat(received.getJMSReplyTo()).isEqualTo(orders);
        assertThat(received.getObjectProperty("a")).isEqualTo(1);
        assertThat(received.getObjectProperty("b")).isEqualTo(2L);
    }

    @Test
    void oneProducersOptionsDoNotLeakIntoAnother() throws JMSException {
        context.createProducer()
                .setDeliveryDelay(3_600_000)
                .setPriority(9)
                .setTimeToLive(7_200_000)
                .send(orders, "later");
        context.createProducer().send(orders, "now");
        Message received = consumer.receive(WAIT_MS);
        assertThat(received.getBody(String.class)).isEqualTo("now");
        assertThat(received.getJMSPriority()).isEqualTo(Message.DEFAULT_PRIORITY);
        assertThat(received.getJMSExpiration()).isZero();
        assertThat(received.getJMSDeliveryTime()).isEqualTo(received.getJMSTimestamp());
    }

    @Test
    void propertiesConvertAsAMessagesDoAndTheirNamesAreALiveView() {
        JMSProducer producer = context.createProducer();
        Set<String> names = producer.getPropertyNames();
        producer.setProperty("n", "12").setProperty("flag", true);
        assertThat(producer.getShortProperty("n")).isEqualTo((short) 12);
        assertThatThrownBy(() -> producer.getIntProperty("flag")).isInstanceOf(MessageFormatRuntimeException.class);
        assertThat(names).containsExactly("n", "flag").isUnmodifiable();
        producer.clearProperties();
        assertThat(names).isEmpty();
    }

    @Test
    void badArgumentsAreRefusedWithTheExceptionsThatJmsNames() {
        JMSProducer producer = context.createProducer();
        assertThatThrownBy(() -> producer.setPriority(10)).isInstanceOf(JMSRuntimeException.class);
        assertThatThrownBy(() -> producer.setDeliveryMode(0)).isInstanceOf(JMSRuntimeException.class);
        assertThatIllegalArgumentException().isThrownBy(() -> producer.setProperty("", 1));
        assertThatThrownBy(() -> producer.setProperty("p", List.of()))
                .isInstanceOf(MessageFormatRuntimeException.class);
        assertThatThrownBy(() -> producer.send(orders, (Message) null))
                .isInstanceOf(MessageFormatRuntimeException.class);
        assertThatThrownBy(() -> producer.send(orders, Map.<String, Object>of("k", List.of())))
                .isInstanceOf(MessageFormatRuntimeException.class);
        assertThatThrownBy(() -> producer.send(null, "text")).isInstanceOf(InvalidDestinationRuntimeException.class);
    }

    @Test
    void propertiesCannotBeAddedToAReceivedMessageOnItsWayOut() {
        context.createProducer().send(orders, "order 1");
        Message received = consumer.receive(WAIT_MS);
        assertThatThrownBy(() -> context.createProducer().setProperty("p", 1).send(orders, received))
                .isInstanceOf(MessageNotWriteableRuntimeException.class);
    }

    @Test
    void asynchronousSendsCompleteInOrderOnAnotherThreadBeforeCloseReturns() {
        List<Message> sent = Stream.generate(context::createMessage).limit(200).toList();
        List<Message> completed = new CopyOnWriteArrayList<>();
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        CompletionListener listener = new OnCompletion(message -> {
            completed.add(message);
            threads.add(Thread.currentThread());
        });
        sent.forEach(message -> context.createProducer().setAsync(listener).send(orders, message));
        context.close();
        assertThat(completed).isEqualTo(sent);
        assertThat(threads).doesNotContain(Thread.currentThread());
    }

    @Test
    void aCompletionListenerMayNotCloseItsOwnContext() throws Exception {
        CompletableFuture<Throwable> thrown = new CompletableFuture<>();
        context.createProducer()
                .setAsync(new OnCompletion(message -> thrown.complete(catchThrowable(context::close))))
                .send(orders, "order 1");
        assertThat(thrown.get()).isInstanceOf(IllegalStateRuntimeException.class);
        assertThat(consumer.receiveBody(String.class, WAIT_MS)).isEqualTo("order 1");
    }
}
