package io.waybill.server.transfer;

import io.waybill.error.Text;
import io.waybill.jms.message.Conversions;
import io.waybill.jms.message.OtherBrokers;
import io.waybill.message.Address;
import io.waybill.message.Head;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import java.io.IOException;
import java.util.Base64;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a draft of another provider's message, and says once of each property that it could not keep as it was. */
public final class Translator {
    /** Holds the old provider's message id, where that has a form which Waybill's cannot take. */
    public static final String ORIGINAL_ID = "JMS_Waybill_OriginalMessageID";

    private static final String GROUP_SEQUENCE = "JMSXGroupSeq";
    private static final Set<String> OF_ITS_TRANSPORT = Set.of(
            "JMSXGroupFirstForConsumer",
            "JMSXRcvTimestamp",
            "JMSXConsumerTXID",
            "_AMQ_LARGE_SIZE",
            "_AMQ_LARGE_COMPRESSED");
    private static final int MOST_NOTES = 100;

    private final Address queue;
    private final boolean deserialise;
    private final Consumer<String> notes;
    private final Set<String> noted = new HashSet<>();

    public Translator(String queue, boolean deserialise, Consumer<String> notes) {
        this.queue = Address.queue(queue);
        this.deserialise = deserialise;
        this.notes = notes;
    }

    Draft draft(Message foreign) throws JMSException, IOException {
        byte[] serialised = foreign instanceof ObjectMessage object ? serialised(object) : null;
        Message copy = serialised != null ? Draft.MESSAGES.object() : Draft.MESSAGES.withBodyOf(foreign);
        copyHeaders(foreign, copy);
        copyProperties(foreign, copy);
        UUID id = Draft.parseId(foreign.getJMSMessageID());
        if (id == null && foreign.getJMSMessageID() != null) {
            copy.setStringProperty(ORIGINAL_ID, foreign.getJMSMessageID());
        }
        return new Draft(copy, serialised, id != null ? id : UUID.randomUUID(), queue, null);
    }

    private byte @Nullable [] serialised(ObjectMessage object) throws JMSException, IOException {
        byte[] bytes = SerialisedBodies.of(object);
        if (bytes == null && !deserialise) {
            throw new JMSException(
                    "It is an ObjectMessage, which this provider gives up only by deserialising it. If you"
                            + " trust its sender, add --deserialise, and put its classes on --class-path.");
        }
        return bytes;
    }

    private static void copyHeaders(Message foreign, Message copy) throws JMSException {
        long timestampMs = foreign.getJMSTimestamp();
        copy.setJMSTimestamp(timestampMs > 0 ? timestampMs : System.currentTimeMillis());
        copy.setJMSExpiration(Math.max(foreign.getJMSExpiration(), 0));
        copy.setJMSPriority(Math.max(0, Math.min(foreign.getJMSPriority(), 9)));
        copy.setJMSDeliveryMode(foreign.getJMSDeliveryMode());
        copy.setJMSType(foreign.getJMSType());
        copy.setJMSReplyTo(foreign.getJMSReplyTo());
        String correlationId = foreign.getJMSCorrelationID();
        byte[] binary =
                correlationId == null || correlationId.indexOf('\uFFFD') >= 0 ? correlationBytes(foreign) : null;
        if (binary != null) {
            copy.setJMSCorrelationIDAsBytes(binary);
        } else {
            copy.setJMSCorrelationID(correlationId);
        }
    }

    private static byte @Nullable [] correlationBytes(Message foreign) {
        try {
            return foreign.getJMSCorrelationIDAsBytes();
        } catch (JMSException | UnsupportedOperationException optionalInJms) {
            return null;
        }
    }

    private void copyProperties(Message foreign, Message copy) throws JMSException {
        Set<Object> names = new LinkedHashSet<>(Collections.list((Enumeration<?>) foreign.getPropertyNames()));
        // Providers that keep the group in a header may not list it.
        if (foreign.getStringProperty(Head.GROUP_ID) != null) {
            names.add(Head.GROUP_ID);
            if (foreign.getObjectProperty(GROUP_SEQUENCE) instanceof Integer sequence && sequence != 0) {
                names.add(GROUP_SEQUENCE);
            }
        }
        names.removeAll(OF_ITS_TRANSPORT);
        for (Object listed : names) {
            String name = listed.toString();
            if (OtherBrokers.own(name)) {
                note(name, "is left out: it instructs the other broker.");
            } else {
                copy.setObjectProperty(name, asProperty(name, foreign.getObjectProperty(name)));
            }
        }
    }

    private @Nullable Object asProperty(String name, @Nullable Object value) {
        if (value == null || Conversions.fitsProperty(value)) {
            return value;
        } else if (value instanceof byte[] bytes) {
            note(name, "holds bytes, which JMS does not allow. It becomes a string in Base64.");
            return Base64.getEncoder().encodeToString(bytes);
        }
        note(name, "holds a " + value.getClass().getSimpleName() + ", which JMS does not allow. It becomes a string.");
        return value.toString();
    }

    private void note(String property, String what) {
        if (noted.size() < MOST_NOTES && noted.add(property)) {
            notes.accept("The property " + Text.quote(property) + " " + what);
        }
    }
}
