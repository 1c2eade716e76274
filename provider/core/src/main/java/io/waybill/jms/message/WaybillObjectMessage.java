package io.waybill.jms.message;

import io.waybill.jms.errors.JmsErrors;
import io.waybill.message.BodyType;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A message whose body is a serialised object. Each read makes a new object from the bytes. */
public final class WaybillObjectMessage extends WaybillMessage implements ObjectMessage {
    private final TrustedClasses trusted;

    // Set only where this very object serialised the body, which then needs no allow-list.
    private byte @Nullable [] snapshot;

    WaybillObjectMessage(TrustedClasses trusted) {
        this.trusted = trusted;
    }

    @Override
    public void setObject(@Nullable Serializable object) throws JMSException {
        beginWrite();
        snapshot = object == null ? null : serialise(object);
    }

    @Override
    public @Nullable Serializable getObject() throws JMSException {
        byte[] body = encodedBody();
        return body.length == 0 ? null : ObjectReader.read(body, snapshot == null ? trusted : null);
    }

    /** Returns a copy of the body as it was serialised, for a tool that must not run the code in it. */
    public byte[] serialisedBody() throws JMSException {
        return encodedBody().clone();
    }

    @Override
    BodyType bodyType() {
        return BodyType.OBJECT;
    }

    @Override
    byte[] encodeBody() {
        return snapshot == null ? NO_BODY : snapshot;
    }

    @Override
    void forgetBody() {
        snapshot = null;
    }

    @Override
    @Nullable
    Object bodyAs(Class<?> type) throws JMSException {
        Serializable object = getObject();
        if (object != null) {
            checkBodyType(type, object.getClass());
        }
        return object;
    }

    private static byte[] serialise(Serializable object) throws MessageFormatException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        } catch (IOException failure) {
            throw JmsErrors.causedBy(
                    new MessageFormatException(
                            "A " + object.getClass().getTypeName() + " could not be serialised: " + failure),
                    failure);
        }
        return bytes.toByteArray();
    }
}
