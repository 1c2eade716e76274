package io.waybill.jms.message;

import io.waybill.codec.Encoder;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.message.BodyType;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message whose body is bytes, with numbers and strings laid out as {@link DataOutputStream} does. */
public final class WaybillBytesMessage extends WaybillMessage implements BytesMessage {
    private @Nullable Encoder writer;
    private @Nullable ByteBuffer reader;

    WaybillBytesMessage() {}

    @Override
    BodyType bodyType() {
        return BodyType.BYTES;
    }

    @Override
    byte[] encodeBody() {
        if (writer == null) {
            return NO_BODY;
        }
        // A full array can be shared, since the next write must move to a larger one.
        return writer.size() == writer.array().length ? writer.array() : writer.toByteArray();
    }

    @Override
    void forgetBody() {
        writer = null;
        reader = null;
    }

    @Override
    @Nullable
    Object bodyAs(Class<?> type) throws JMSException {
        byte[] body = encodedBody();
        if (body.length != 0) {
            checkBodyType(type, byte[].class);
        }
        reset();
        return body.length == 0 ? null : body.clone();
    }

    @Override
    @SuppressWarnings("rawtypes")
    public boolean isBodyAssignableTo(Class type) {
        return ((Class<?>) type).isAssignableFrom(byte[].class) || encodedBody().length == 0;
    }

    @Override
    public void reset() {
        makeBodyReadOnly();
        reader = ByteBuffer.wrap(encodedBody());
        writer = null;
    }

    @Override
    public long getBodyLength() throws JMSException {
        checkReadable();
        return encodedBody().length;
    }

    private ByteBuffer reader(int needed) throws JMSException {
        checkReadable();
        if (reader == null) {
            reader = ByteBuffer.wrap(encodedBody());
        }
        if (reader.remaining() < needed) {
            throw new MessageEOFException(
                    "The value takes " + needed + " bytes, and the body has " + reader.remaining() + " left");
        }
        return reader;
    }

    private Encoder writer() throws JMSException {
        beginWrite();
        if (writer == null) {
            writer = new Encoder(0);
        }
        return writer;
    }

    @Override
    public boolean readBoolean() throws JMSException {
        return readByte() != 0;
    }

    @Override
    public byte readByte() throws JMSException {
        return reader(1).get();
    }

    @Override
    public int readUnsignedByte() throws JMSException {
        return Byte.toUnsignedInt(readByte());
    }

    @Override
    public short readShort() throws JMSException {
        return reader(Short.BYTES).getShort();
    }

    @Override
    public int readUnsignedShort() throws JMSException {
        return Short.toUnsignedInt(readShort());
    }

    @Override
    public char readChar() throws JMSException {
        return reader(Character.BYTES).getChar();
    }

    @Override
    public int readInt() throws JMSException {
        return reader(Integer.BYTES).getInt();
    }

    @Override
    public long readLong() throws JMSException {
        return reader(Long.BYTES).getLong();
    }

    @Override
    public float readFloat() throws JMSException {
        return Float.intBitsToFloat(readInt());
    }

    @Override
    public double readDouble() throws JMSException {
        return Double.longBitsToDouble(readLong());
    }

    @Override
    public void writeBoolean(boolean value) throws JMSException {
        writer().putBoolean(value);
    }

    @Override
    public void writeByte(byte value) throws JMSException {
        writer().putByte(value);
    }

    @Override
    public void writeShort(short value) throws JMSException {
        writer().putByte(value >> Byte.SIZE).putByte(value);
    }

    @Override
    public void writeChar(char value) throws JMSException {
        writeShort((short) value);
    }

    @Override
    public void writeInt(int value) throws JMSException {
        writer().putInt(value);
    }

    @Override
    public void writeLong(long value) throws JMSException {
        writer().putLong(value);
    }

    @Override
    public void writeFloat(float value) throws JMSException {
        writeInt(Float.floatToIntBits(value));
    }

    @Override
    public void writeDouble(double value) throws JMSException {
        writeLong(Double.doubleToLongBits(value));
    }

    @Override
    public String readUTF() throws JMSException {
        ByteBuffer in = reader(Short.BYTES);
        int start = in.position();
        int length = Short.BYTES + Short.toUnsignedInt(in.getShort(start));
        try {
            String text =
                    new DataInputStream(new ByteArrayInputStream(reader(length).array(), start, length)).readUTF();
            in.position(start + length);
            return text;
        } catch (IOException malformed) {
            throw JmsErrors.causedBy(
                    new MessageFormatException("The bytes at " + start + " are not a string that writeUTF wrote"),
                    malformed);
        }
    }

    @Override
    public int readBytes(byte[] target) throws JMSException {
        return readBytes(target, target.length);
    }

    @Override
    public int readBytes(byte[] target, int length) throws JMSException {
        ByteBuffer in = reader(0);
        Objects.checkFromIndexSize(0, length, target.length);
        if (!in.hasRemaining()) {
            return -1;
        }
        int count = Math.min(length, in.remaining());
        in.get(target, 0, count);
        return count;
    }

    @Override
    public void writeUTF(String value) throws JMSException {
        Encoder out = writer();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            new DataOutputStream(bytes).writeUTF(value);
        } catch (IOException tooLong) {
            throw JmsErrors.causedBy(
                    new MessageFormatException("writeUTF takes at most 65,535 bytes. Use writeBytes or a TextMessage"),
                    tooLong);
        }
        out.putRaw(bytes.toByteArray(), 0, bytes.size());
    }

    @Override
    public void writeBytes(byte[] value) throws JMSException {
        writeBytes(value, 0, value.length);
    }

    @Override
    public void writeBytes(byte[] value, int offset, int length) throws JMSException {
        writer().putRaw(value, Objects.checkFromIndexSize(offset, length, value.length), length);
    }

    @Override
    public void writeObject(Object value) throws JMSException {
        Conversions.checkField(Objects.requireNonNull(value, "A BytesMessage cannot hold null"));
        if (value instanceof byte[] bytes) {
            writeBytes(bytes);
        } else if (value instanceof String text) {
            writeUTF(text);
        } else if (value instanceof Boolean flag) {
            writeBoolean(flag);
        } else if (value instanceof Character character) {
            writeChar(character);
        } else if (value instanceof Byte number) {
            writeByte(number);
        } else if (value instanceof Short number) {
            writeShort(number);
        } else if (value instanceof Integer number) {
            writeInt(number);
        } else if (value instanceof Long number) {
            writeLong(number);
        } else if (value instanceof Float number) {
            writeFloat(number);
        } else {
            writeDouble((Double) value);
        }
    }
}
