package io.waybill.jms.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.Refusal;
import io.waybill.message.BodyType;
import io.waybill.message.Values;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageFormatException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message whose body is named values, kept in the order in which they were first set. */
public final class WaybillMapMessage extends WaybillMessage implements MapMessage {
    private @Nullable Map<String, @Nullable Object> entries;

    WaybillMapMessage() {}

    @Override
    BodyType bodyType() {
        return BodyType.MAP;
    }

    @Override
    byte[] encodeBody() {
        if (entries == null || entries.isEmpty()) {
            return NO_BODY;
        }
        Encoder out = new Encoder(256);
        Values.writeMap(entries, out);
        return out.toByteArray();
    }

    @Override
    void forgetBody() {
        entries = null;
    }

    @Override
    @Nullable
    Object bodyAs(Class<?> type) throws JMSException {
        if (entries().isEmpty()) {
            return null;
        }
        checkBodyType(type, Map.class);
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        for (Map.Entry<String, @Nullable Object> entry : entries().entrySet()) {
            copy.put(entry.getKey(), Conversions.detached(entry.getValue()));
        }
        return copy;
    }

    private Map<String, @Nullable Object> entries() throws MessageFormatException {
        if (entries == null) {
            byte[] body = encodedBody();
            try {
                entries = body.length == 0 ? new LinkedHashMap<>() : Values.readMap(new Decoder(body));
            } catch (Refusal malformed) {
                throw damagedBody(malformed);
            }
        }
        return entries;
    }

    private void put(String name, @Nullable Object value) throws JMSException {
        Conversions.checkName(name);
        Map<String, @Nullable Object> current = entries();
        beginWrite();
        current.put(name, value);
    }

    @Override
    public Enumeration<String> getMapNames() throws JMSException {
        return Collections.enumeration(List.copyOf(entries().keySet()));
    }

    @Override
    public boolean itemExists(String name) throws JMSException {
        return entries().containsKey(name);
    }

    @Override
    public @Nullable Object getObject(String name) throws JMSException {
        return Conversions.detached(entries().get(name));
    }

    @Override
    public void setObject(String name, @Nullable Object value) throws JMSException {
        Conversions.checkField(value);
        put(name, Conversions.detached(value));
    }

    @Override
    public byte @Nullable [] getBytes(String name) throws JMSException {
        return Conversions.toBytes(getObject(name));
    }

    @Override
    public void setBytes(String name, byte @Nullable [] value) throws JMSException {
        put(name, Conversions.detached(value));
    }

    @Override
    public void setBytes(String name, byte[] value, int offset, int length) throws JMSException {
        put(name, Conversions.slice(value, offset, length));
    }

    @Override
    public boolean getBoolean(String name) throws JMSException {
        return Conversions.toBoolean(entries().get(name));
    }

    @Override
    public void setBoolean(String name, boolean value) throws JMSException {
        put(name, value);
    }

    @Override
    public byte getByte(String name) throws JMSException {
        return Conversions.toByte(entries().get(name));
    }

    @Override
    public void setByte(String name, byte value) throws JMSException {
        put(name, value);
    }

    @Override
    public short getShort(String name) throws JMSException {
        return Conversions.toShort(entries().get(name));
    }

    @Override
    public void setShort(String name, short value) throws JMSException {
        put(name, value);
    }

    @Override
    public int getInt(String name) throws JMSException {
        return Conversions.toInt(entries().get(name));
    }

    @Override
    public void setInt(String name, int value) throws JMSException {
        put(name, value);
    }

    @Override
    public long getLong(String name) throws JMSException {
        return Conversions.toLong(entries().get(name));
    }

    @Override
    public void setLong(String name, long value) throws JMSException {
        put(name, value);
    }

    @Override
    public float getFloat(String name) throws JMSException {
        return Conversions.toFloat(entries().get(name));
    }

    @Override
    public void setFloat(String name, float value) throws JMSException {
        put(name, value);
    }

    @Override
    public double getDouble(String name) throws JMSException {
        return Conversions.toDouble(entries().get(name));
    }

    @Override
    public void setDouble(String name, double value) throws JMSException {
        put(name, value);
    }

    @Override
    public char getChar(String name) throws JMSException {
        return Conversions.toChar(entries().get(name));
    }

    @Override
    public void setChar(String name, char value) throws JMSException {
        put(name, value);
    }

    @Override
    public @Nullable String getString(String name) throws JMSException {
        return Conversions.toText(entries().get(name));
    }

    @Override
    public void setString(String name, @Nullable String value) throws JMSException {
        put(name, value);
    }
}
