package io.waybill.jms.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ForeignMessagesTest {
    @AutoClose
    private final WaybillConnectionFactory factory = new WaybillConnectionFactory("waybill:mem:" + UUID.randomUUID());

    @AutoClose
    private final JMSContext context = factory.createContext();

    private final Queue orders = () -> "orders";

    /** Returns a message that Waybill can know only through {@code type}. */
    private static <M extends Message> M foreign(Class<M> type, M state) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        return method.invoke(state, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                }));
    }

    private Message sendAndReceive(Message message) {
        context.createProducer().send(orders, message);
        try (JMSConsumer consumer = context.createConsumer(orders)) {
            return consumer.receive(10_000);
        }
    }

    @Test
    void aSendSetsTheHeadersOfAForeignMessage() throws JMSException {
        Message message = foreign(Message.class, context.createMessage());
        context.createProducer()
                .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
                .setPriority(7)
                .setTimeToLive(60_000)
                .setDeliveryDelay(1)
                .send(orders, message);
        Message received = context.createConsumer(orders).receive(10_000);
        assertThat(message.getJMSDestination()).isSameAs(orders);
        assertThat(message.getJMSMessageID()).startsWith("ID:");
        for (Message copy : List.of(message, received)) {
            assertThat(copy.getJMSMessageID()).isEqualTo(message.getJMSMessageID());
            assertThat(copy.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
            assertThat(copy.getJMSPriority()).isEqualTo(7);
            assertThat(copy.getJMSExpiration()).isEqualTo(received.getJMSTimestamp() + 60_000);
            assertThat(copy.getJMSDeliveryTime()).isEqualTo(message.getJMSTimestamp() + 1);
        }
    }

    @Test
    void aForeignMessageKeepsItsHeadersPropertiesAndRequests() throws JMSException {
        Message message = foreign(TextMessage.class, context.createTextMessage("order 1"));
        message.setJMSCorrelationID("c1");
        message.setJMSType("order");
        message.setJMSReplyTo((Topic) () -> "replies");
        message.setShortProperty("lines", (short) 3);
        message.setStringProperty(Msmq.JOURNAL, "DEADLETTER");
        Message received = sendAndReceive(message);
        assertThat(received.getBody(String.class)).isEqualTo("order 1");
        assertThat(received.getJMSCorrelationID()).isEqualTo("c1");
        assertThat(received.getJMSType()).isEqualTo("order");
        assertThat(received.getJMSReplyTo()).isEqualTo(context.createTopic("replies"));
        assertThat(received.getObjectProperty("lines")).isEqualTo((short) 3);
        assertThat(received.getObjectProperty(Msmq.JOURNAL)).isEqualTo(1);
    }

    @Test
    void everyTypeOfForeignBodyIsCopiedWhole() throws JMSException {
        byte[] content = new byte[20_000];
        new Random(1).nextBytes(content);
        BytesMessage bytes = foreign(BytesMessage.class, context.createBytesMessage());
        bytes.writeBytes(content);
        assertThat(sendAndReceive(bytes).getBody(byte[].class)).isEqualTo(content);

        MapMessage map = foreign(MapMessage.class, context.createMapMessage());
        map.setLong("total", 5);
        assertThat(sendAndReceive(map).getBody(Object.class)).isEqualTo(Map.of("total", 5L));

        StreamMessage stream = foreign(StreamMessage.class, context.createStreamMessage());
        stream.writeObject(null);
        stream.writeChar('c');
        StreamMessage received = (StreamMessage) sendAndReceive(stream);
        assertThat(received.readObject()).isNull();
        assertThat(received.readChar()).isEqualTo('c');

        assertThat(sendAndReceive(foreign(ObjectMessage.class, context.createObjectMessage(42)))
                        .getBody(Object.class))
                .isEqualTo(42);
    }

    @Test
    void aForeignMessageCannotBeRejected() {
        assertThatThrownBy(() -> Msmq.reject(foreign(Message.class, context.createMessage()), "no"))
                .isInstanceOf(MessageFormatException.class);
    }
}
