package io.waybill.server.transfer;

import io.waybill.jms.message.WaybillObjectMessage;
import jakarta.jms.JMSException;
import jakarta.jms.ObjectMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the bytes out of an {@code ObjectMessage} without running the code in them. JMS has no call for that, so this
 * knows where some providers keep them.
 */
final class SerialisedBodies {
    private static final String ARTEMIS = "org.apache.activemq.artemis.jms.client.ActiveMQObjectMessage";
    private static final String CLASSIC = "org.apache.activemq.command.ActiveMQObjectMessage";
    private static final byte[] NO_OBJECT = {};

    private SerialisedBodies() {}

    /** Returns null for a message of any other provider or version. */
    static byte @Nullable [] of(ObjectMessage message) throws JMSException, IOException {
        if (message instanceof WaybillObjectMessage own) {
            return own.serialisedBody();
        }
        try {
            return switch (message.getClass().getName()) {
                case ARTEMIS -> ofArtemis(message);
                case CLASSIC -> ofClassic(message);
                default -> null;
            };
        } catch (ReflectiveOperationException otherVersion) {
            return null;
        }
    }

    private static byte[] ofArtemis(ObjectMessage message) throws ReflectiveOperationException {
        Field data = message.getClass().getDeclaredField("data");
        data.setAccessible(true);
        return data.get(message) instanceof byte[] bytes ? bytes : NO_OBJECT;
    }

    private static byte[] ofClassic(ObjectMessage message) throws ReflectiveOperationException, IOException {
        Object content = message.getClass().getMethod("getContent").invoke(message);
        if (content == null) {
            return NO_OBJECT;
        }
        InputStream stored = new ByteArrayInputStream(
                (byte[]) call(content, "getData"), (int) call(content, "getOffset"), (int) call(content, "getLength"));
        try (InputStream in = (boolean) call(message, "isCompressed") ? new InflaterInputStream(stored) : stored) {
            return in.readAllBytes();
        }
    }

    private static Object call(Object target, String getter) throws ReflectiveOperationException {
        return target.getClass().getMethod(getter).invoke(target);
    }
}
