package io.waybill.jms.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.waybill.jms.destination.Destinations;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageBodiesTest {
    private static final Address ORDERS = Address.queue("orders");
    private static final UUID ID = new UUID(1, 2);

    private final Messages messages = new Messages(List.of());

    private Outgoing encode(Message message) throws JMSException {
        return messages.encode(message, Destinations.of(ORDERS), ORDERS, DeliveryMode.PERSISTENT, 4, 0, 0, ID, 1_000);
    }

    private WaybillMessage receive(Outgoing sent, byte[] body) {
        Head head = Head.wrap(sent.head().bytes());
        head.validate();
        return messages.received(new Envelope(head, Body.inline(body), null, null, ID), body, 1, Origin.BROWSED);
    }

    private <M extends Message> M carried(M message, Class<M> type) throws JMSException {
        Outgoing sent = encode(message);
        return type.cast(receive(sent, sent.body()));
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(
            strings = {"plain", "Größe 注文 \uD83D\uDE00", "\0", "\u00FF", "cut \uD83D", "\uDE00 cut", "\uDE00\uD83D"})
    void everyStringArrivesAsItWasSent(String text) throws JMSException {
        TextMessage message = messages.text();
        message.setText(text);
        assertThat(carried(message, TextMessage.class).getText()).isEqualTo(text);
    }

    @Test
    void anUnchangedBodyIsEncodedOnceAndForwardedWithoutACopy() throws JMSException {
        TextMessage message = messages.text();
        message.setText("order 1");
        Outgoing first = encode(message);
        assertThat(encode(message).body()).isSameAs(first.body());
        TextMessage received = (TextMessage) receive(first, first.body());
        assertThat(received.getText()).isEqualTo("order 1");
        assertThat(encode(received).body()).isSameAs(first.body());
    }

    @Test
    void nothingAnApplicationDoesChangesBytesThatWereSent() throws JMSException {
        byte[] source = {1, 2, 3};
        BytesMessage message = messages.bytes();
        message.writeBytes(source);
        Outgoing sent = encode(message);
        source[0] = 9;
        message.writeByte((byte) 4);
        assertThat(encode(message).body()).containsExactly(1, 2, 3, 4);
        message.clearBody();
        message.writeByte((byte) 9);
        BytesMessage received = (BytesMessage) receive(sent, sent.body());
        received.getBody(byte[].class)[0] = 9;
        received.clearBody();
        received.writeByte((byte) 9);
        assertThat(sent.body()).containsExactly(1, 2, 3);
    }

    @Test
    void aBytesBodyHasTheLayoutOfDataOutputStream() throws Exception {
        BytesMessage message = messages.bytes();
        for (Object value : List.of(true, (byte) -2, (short) -3, '注', -4, -5L, 6.5f, 7.5, "é\0", new byte[] {8})) {
            message.writeObject(value);
        }
        DataInputStream raw =
                new DataInputStream(new ByteArrayInputStream(encode(message).body()));
        BytesMessage in = carried(message, BytesMessage.class);
        assertThat(in.readBoolean()).isEqualTo(raw.readBoolean()).isTrue();
        assertThat(in.readUnsignedByte()).isEqualTo(raw.readUnsignedByte()).isEqualTo(254);
        assertThat(in.readShort()).isEqualTo(raw.readShort()).isEqualTo((short) -3);
        assertThat(in.readChar()).isEqualTo(raw.readChar()).isEqualTo('注');
        assertThat(in.readInt()).isEqualTo(raw.readInt()).isEqualTo(-4);
        assertThat(in.readLong()).isEqualTo(raw.readLong()).isEqualTo(-5);
        assertThat(in.readFloat()).isEqualTo(raw.readFloat()).isEqualTo(6.5f);
        assertThat(in.readDouble()).isEqualTo(raw.readDouble()).isEqualTo(7.5);
        assertThat(in.readUTF()).isEqualTo(raw.readUTF()).isEqualTo("é\0");
        assertThatThrownBy(in::readShort).isInstanceOf(MessageEOFException.class);
        assertThat(in.readBytes(new byte[4])).isEqualTo(1);
        assertThat(in.readBytes(new byte[4])).isEqualTo(-1);
    }

    @Test
    void bytesAndStreamBodiesAreWriteOnlyUntilResetAndReadOnlyAfter() throws JMSException {
        BytesMessage bytes = messages.bytes();
        StreamMessage stream = messages.stream();
        bytes.writeInt(1);
        stream.writeInt(1);
        assertThatThrownBy(bytes::readInt).isInstanceOf(MessageNotReadableException.class);
        assertThatThrownBy(stream::readInt).isInstanceOf(MessageNotReadableException.class);
        bytes.reset();
        stream.reset();
        assertThatThrownBy(() -> bytes.writeInt(2)).isInstanceOf(MessageNotWriteableException.class);
        assertThatThrownBy(() -> stream.writeInt(2)).isInstanceOf(MessageNotWriteableException.class);
        assertThat(bytes.readInt()).isEqualTo(stream.readInt()).isEqualTo(1);
    }

    @Test
    void aReceivedBodyAndPropertiesAreReadOnlyUntilEachIsCleared() throws JMSException {
        TextMessage sent = messages.text();
        sent.setIntProperty("n", 1);
        TextMessage received = carried(sent, TextMessage.class);
        assertThatThrownBy(() -> received.setText("new")).isInstanceOf(MessageNotWriteableException.class);
        received.clearBody();
        received.setText("new");
        assertThat(received.getIntProperty("n")).isEqualTo(1);
        assertThatThrownBy(() -> received.setIntProperty("m", 2)).isInstanceOf(MessageNotWriteableException.class);
        received.clearProperties();
        received.setIntProperty("m", 2);
        assertThat(received.propertyExists("n")).isFalse();
        assertThat(carried(received, TextMessage.class).getText()).isEqualTo("new");
    }

    @Test
    void aStreamReadThatFailsLeavesThePositionWhereItWas() throws JMSException {
        StreamMessage sent = messages.stream();
        sent.writeString("twelve");
        sent.writeObject(null);
        StreamMessage in = carried(sent, StreamMessage.class);
        assertThatThrownBy(in::readInt).isInstanceOf(NumberFormatException.class);
        assertThatThrownBy(in::readChar).isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> in.readBytes(new byte[1])).isInstanceOf(MessageFormatException.class);
        assertThat(in.readString()).isEqualTo("twelve");
        assertThatThrownBy(in::readChar).isInstanceOf(NullPointerException.class);
        assertThat(in.readObject()).isNull();
        assertThatThrownBy(in::readObject).isInstanceOf(MessageEOFException.class);
    }

    @Test
    void aStreamHandsOutAByteArrayInPiecesAndMustFinishIt() throws JMSException {
        StreamMessage sent = messages.stream();
        sent.writeBytes(new byte[] {0, 1, 2, 3, 4}, 1, 4);
        sent.writeBytes(new byte[0]);
        sent.writeBytes(null);
        sent.writeInt(7);
        StreamMessage in = carried(sent, StreamMessage.class);
        byte[] piece = new byte[2];
        assertThat(in.readBytes(piece)).isEqualTo(2);
        assertThatThrownBy(in::readObject).isInstanceOf(MessageFormatException.class);
        assertThat(in.readBytes(piece)).isEqualTo(2);
        assertThat(piece).containsExactly(3, 4);
        assertThat(in.readBytes(piece)).as("end of the field").isEqualTo(-1);
        assertThat(in.readBytes(piece)).as("empty field").isZero();
        assertThat(in.readBytes(piece)).as("null field").isEqualTo(-1);
        assertThat(in.readLong()).isEqualTo(7);
    }

    @Test
    void aValueCanBeReadAsAWiderTypeOrAStringButNotANarrowerOne() throws JMSException {
        MapMessage sent = messages.map();
        sent.setShort("short", (short) -7);
        sent.setFloat("float", 1.5f);
        sent.setString("text", "42");
        sent.setBytes("bytes", new byte[] {1});
        MapMessage in = carried(sent, MapMessage.class);
        assertThat(in.getLong("short")).isEqualTo(-7);
        assertThat(in.getString("short")).isEqualTo("-7");
        assertThat(in.getDouble("float")).isEqualTo(1.5);
        assertThat(in.getByte("text")).isEqualTo((byte) 42);
        assertThatThrownBy(() -> in.getByte("short")).isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> in.getDouble("short")).isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> in.getString("bytes")).isInstanceOf(MessageFormatException.class);
    }

    @Test
    void aMissingValueReadsAsValueOfNullDoes() throws JMSException {
        Message message = carried(messages.message(), Message.class);
        assertThat(message.getBooleanProperty("none")).isFalse();
        assertThat(message.getStringProperty("none")).isNull();
        assertThatThrownBy(() -> message.getIntProperty("none")).isInstanceOf(NumberFormatException.class);
        assertThatThrownBy(() -> message.getDoubleProperty("none")).isInstanceOf(NullPointerException.class);
    }

    @Test
    void getBodyReturnsEachTypeOfBodyAndRefusesAnother() throws JMSException {
        MapMessage map = messages.map();
        map.setChar("grade", 'A');
        ObjectMessage object = messages.object();
        object.setObject(42);
        Map<?, ?> entries = carried(map, MapMessage.class).getBody(Map.class);
        assertThat(List.<Object>copyOf(entries.entrySet())).containsExactly(entry("grade", 'A'));
        assertThat(carried(object, ObjectMessage.class).getBody(Number.class)).isEqualTo(42);
        for (Message message : List.of(map, object, messages.stream())) {
            assertThat(message.isBodyAssignableTo(String.class)).isFalse();
            assertThatThrownBy(() -> message.getBody(String.class)).isInstanceOf(MessageFormatException.class);
        }
    }

    @Test
    void aMessageWithoutABodyGivesNullForAnyType() throws JMSException {
        for (Message empty :
                List.of(messages.message(), messages.text(), messages.bytes(), messages.map(), messages.object())) {
            Message received = carried(empty, Message.class);
            assertThat(received.isBodyAssignableTo(Thread.class)).isTrue();
            assertThat(received.getBody(Thread.class)).isNull();
        }
    }

    @Test
    void aCorrelationIdKeepsBytesThatAreNotText() throws JMSException {
        Message sent = messages.message();
        sent.setJMSCorrelationIDAsBytes(new byte[] {-1, 0, -128});
        assertThat(carried(sent, Message.class).getJMSCorrelationIDAsBytes()).containsExactly(-1, 0, -128);
    }

    @Property(seed = "7", tries = 300)
    void anyBytesAsAnyBodyEitherReadOrGiveAJmsException(@ForAll byte[] body) throws JMSException {
        for (Message type : List.of(messages.text(), messages.map(), messages.object(), messages.stream())) {
            Message received = receive(encode(type), body);
            try {
                Object read = received instanceof StreamMessage in ? in.readObject() : received.getBody(Object.class);
                assertThat(read == null || body.length > 0).isTrue();
            } catch (JMSException refused) {
                assertThat(refused).isInstanceOfAny(MessageFormatException.class, MessageEOFException.class);
            }
        }
    }
}
