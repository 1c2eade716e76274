package io.waybill.jms.message;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/** Lets an application send a message that another JMS provider made. */
final class ForeignMessages {
    private ForeignMessages() {}

    static WaybillMessage copy(@Nullable Message foreign, Messages messages) throws JMSException {
        if (foreign == null) {
            throw new MessageFormatException("The message is null");
        }
        Message copy = copyBody(foreign, messages);
        copy.setJMSCorrelationID(foreign.getJMSCorrelationID());
        copy.setJMSReplyTo(foreign.getJMSReplyTo());
        copy.setJMSType(foreign.getJMSType());
        for (Enumeration<?> names = foreign.getPropertyNames(); names != null && names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            copy.setObjectProperty(name, foreign.getObjectProperty(name));
        }
        return (WaybillMessage) copy;
    }

    static void copySendHeaders(Message sent, Message foreign) throws JMSException {
        foreign.setJMSDestination(sent.getJMSDestination());
        foreign.setJMSDeliveryMode(sent.getJMSDeliveryMode());
        foreign.setJMSPriority(sent.getJMSPriority());
        foreign.setJMSMessageID(sent.getJMSMessageID());
        foreign.setJMSTimestamp(sent.getJMSTimestamp());
        foreign.setJMSExpiration(sent.getJMSExpiration());
        foreign.setJMSDeliveryTime(sent.getJMSDeliveryTime());
    }

    static Message copyBody(Message foreign, Messages messages) throws JMSException {
        if (foreign instanceof TextMessage text) {
            TextMessage copy = messages.text();
            copy.setText(text.getText());
            return copy;
        } else if (foreign instanceof BytesMessage bytes) {
            return copyBytes(bytes, messages.bytes());
        } else if (foreign instanceof MapMessage map) {
            return copyMap(map, messages.map());
        } else if (foreign instanceof StreamMessage stream) {
            return copyStream(stream, messages.stream());
        } else if (foreign instanceof ObjectMessage object) {
            ObjectMessage copy = messages.object();
            copy.setObject(object.getObject());
            return copy;
        }
        return messages.message();
    }

    private static Message copyBytes(BytesMessage foreign, BytesMessage copy) throws JMSException {
        foreign.reset();
        byte[] piece = new byte[8_192];
        for (int count = foreign.readBytes(piece); count > 0; count = foreign.readBytes(piece)) {
            copy.writeBytes(piece, 0, count);
        }
        foreign.reset();
        return copy;
    }

    private static Message copyMap(MapMessage foreign, MapMessage copy) throws JMSException {
        for (Enumeration<?> names = foreign.getMapNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            copy.setObject(name, foreign.getObject(name));
        }
        return copy;
    }

    private static Message copyStream(StreamMessage foreign, StreamMessage copy) throws JMSException {
        foreign.reset();
        try {
            while (true) {
                copy.writeObject(foreign.readObject());
            }
        } catch (MessageEOFException end) {
            foreign.reset();
            return copy;
        }
    }
}
