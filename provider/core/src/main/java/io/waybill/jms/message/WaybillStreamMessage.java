package io.waybill.jms.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.Refusal;
import io.waybill.message.BodyType;
import io.waybill.message.Values;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import org.jspecify.annotations.Nullable;

/** A message whose body is a sequence of typed values. A read that fails leaves the position where it was. */
public final class WaybillStreamMessage extends WaybillMessage implements StreamMessage {
    private static final int BETWEEN_FIELDS = -1;

    private @Nullable Encoder writer;

    // Offsets in the body: of the field to read next, and of the one after it once that field is decoded.
    private int position;
    private int following;
    private @Nullable Object field;

    // How much of a byte[] field readBytes has handed out.
    private int bytesRead = BETWEEN_FIELDS;

    WaybillStreamMessage() {}

    @Override
    BodyType bodyType() {
        return BodyType.STREAM;
    }

    @Override
    byte[] encodeBody() {
        return writer == null ? NO_BODY : writer.toByteArray();
    }

    @Override
    void forgetBody() {
        writer = null;
        rewind();
    }

    @Override
    Object bodyAs(Class<?> type) throws JMSException {
        throw new MessageFormatException("A StreamMessage's body can only be read value by value");
    }

    @Override
    public void reset() {
        makeBodyReadOnly();
        rewind();
    }

    private void rewind() {
        following = 0;
        advance();
    }

    private void advance() {
        position = following;
        field = null;
        bytesRead = BETWEEN_FIELDS;
    }

    /** Returns the next field without moving past it. */
    private @Nullable Object peek() throws JMSException {
        checkReadable();
        if (bytesRead != BETWEEN_FIELDS && field instanceof byte[] bytes) {
            if (bytesRead < bytes.length) {
                throw new MessageFormatException("Read the rest of the byte[] with readBytes before the next value");
            }
            advance();
        }
        byte[] body = encodedBody();
        if (position == body.length) {
            throw new MessageEOFException("The stream has no more values");
        }
        try {
            Decoder in = new Decoder(body, position, body.length - position);
            field = Values.read(in);
            following = in.position();
            return field;
        } catch (Refusal malformed) {
            throw damagedBody(malformed);
        }
    }

    private <T> T consumed(T converted) {
        advance();
        return converted;
    }

    private void append(@Nullable Object value) throws JMSException {
        beginWrite();
        if (writer == null) {
            writer = new Encoder(256);
        }
        Values.write(value, writer);
    }

    @Override
    public @Nullable Object readObject() throws JMSException {
        Object value = peek();
        advance();
        return value;
    }

    @Override
    public @Nullable String readString() throws JMSException {
        String value = Conversions.toText(peek());
        advance();
        return value;
    }

    @Override
    public int readBytes(byte[] target) throws JMSException {
        boolean continuing = bytesRead != BETWEEN_FIELDS;
        byte[] bytes = Conversions.toBytes(continuing ? field : peek());
        if (bytes == null || (continuing && bytesRead == bytes.length)) {
            advance();
            return -1;
        }
        int start = continuing ? bytesRead : 0;
        int count = Math.min(target.length, bytes.length - start);
        System.arraycopy(bytes, start, target, 0, count);
        bytesRead = start + count;
        if (count < target.length) {
            advance();
        }
        return count;
    }

    @Override
    public void writeObject(@Nullable Object value) throws JMSException {
        Conversions.checkField(value);
        append(value);
    }

    @Override
    public void writeBytes(byte @Nullable [] value) throws JMSException {
        append(value);
    }

    @Override
    public void writeBytes(byte[] value, int offset, int length) throws JMSException {
        append(Conversions.slice(value, offset, length));
    }

    @Override
    public boolean readBoolean() throws JMSException {
        return consumed(Conversions.toBoolean(peek()));
    }

    @Override
    public byte readByte() throws JMSException {
        return consumed(Conversions.toByte(peek()));
    }

    @Override
    public short readShort() throws JMSException {
        return consumed(Conversions.toShort(peek()));
    }

    @Override
    public int readInt() throws JMSException {
        return consumed(Conversions.toInt(peek()));
    }

    @Override
    public long readLong() throws JMSException {
        return consumed(Conversions.toLong(peek()));
    }

    @Override
    public float readFloat() throws JMSException {
        return consumed(Conversions.toFloat(peek()));
    }

    @Override
    public double readDouble() throws JMSException {
        return consumed(Conversions.toDouble(peek()));
    }

    @Override
    public char readChar() throws JMSException {
        return consumed(Conversions.toChar(peek()));
    }

    @Override
    public void writeBoolean(boolean value) throws JMSException {
        append(value);
    }

    @Override
    public void writeByte(byte value) throws JMSException {
        append(value);
    }

    @Override
    public void writeShort(short value) throws JMSException {
        append(value);
    }

    @Override
    public void writeInt(int value) throws JMSException {
        append(value);
    }

    @Override
    public void writeLong(long value) throws JMSException {
        append(value);
    }

    @Override
    public void writeFloat(float value) throws JMSException {
        append(value);
    }

    @Override
    public void writeDouble(double value) throws JMSException {
        append(value);
    }

    @Override
    public void writeChar(char value) throws JMSException {
        append(value);
    }

    @Override
    public void writeString(@Nullable String value) throws JMSException {
        append(value);
    }
}
