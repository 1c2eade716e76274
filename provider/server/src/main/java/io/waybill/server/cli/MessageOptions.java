package io.waybill.server.cli;

import io.waybill.Msmq;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The headers, properties and dead-letter requests that {@code send} puts on each message. */
final class MessageOptions {
    @Option(
            names = {"-p", "--property"},
            paramLabel = "NAME=TEXT",
            order = 20,
            description = "A string property. Repeatable.")
    Map<String, String> strings = new LinkedHashMap<>();

    @Option(
            names = "--long-property",
            paramLabel = "NAME=N",
            order = 21,
            description = "A whole-number property. Repeatable.")
    Map<String, Long> numbers = new LinkedHashMap<>();

    @Option(names = "--label", paramLabel = "TEXT", order = 22, description = "A label, which acknowledgments repeat.")
    @Nullable
    String label;

    @Option(names = "--correlation-id", paramLabel = "ID", order = 23, description = "JMSCorrelationID.")
    @Nullable
    String correlationId;

    @Option(names = "--reply-to", paramLabel = "QUEUE", order = 24, description = "JMSReplyTo.")
    @Nullable
    String replyTo;

    @Option(names = "--priority", paramLabel = "N", order = 25, description = "0 to 9, the most urgent. Default: 4.")
    int priority = Message.DEFAULT_PRIORITY;

    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            order = 26,
            description = "Time to live, such as 30s. Default: no limit.")
    Duration timeToLive = Duration.ZERO;

    @Option(names = "--delay", paramLabel = "TIME", order = 27, description = "How long before it may be received.")
    Duration delay = Duration.ZERO;

    @Option(names = "--non-persistent", order = 28, description = "Let a restart lose it.")
    boolean nonPersistent;

    @Option(names = "--dead-letter", order = 50, description = "Keep a dead letter for every negative fate.")
    boolean deadLetter;

    @Option(
            names = "--dead-letter-queue",
            paramLabel = "QUEUE",
            order = 51,
            description = "Keep it in this queue. Implies --dead-letter, and needs --transacted.")
    @Nullable
    String deadLetterQueue;

    void applyTo(MessageProducer producer) throws JMSException {
        producer.setPriority(priority);
        producer.setTimeToLive(timeToLive.toMillis());
        producer.setDeliveryDelay(delay.toMillis());
        producer.setDeliveryMode(nonPersistent ? DeliveryMode.NON_PERSISTENT : DeliveryMode.PERSISTENT);
    }

    void applyTo(Message message, Session session) throws JMSException {
        message.setJMSCorrelationID(correlationId);
        message.setJMSReplyTo(replyTo == null ? null : session.createQueue(replyTo));
        if (label != null) {
            message.setStringProperty(Msmq.LABEL, label);
        }
        if (deadLetter || deadLetterQueue != null) {
            message.setIntProperty(Msmq.JOURNAL, Msmq.DEADLETTER);
        }
        if (deadLetterQueue != null) {
            message.setStringProperty(Msmq.DEAD_LETTER_QUEUE, deadLetterQueue);
        }
        for (Map<String, ?> properties : List.of(strings, numbers)) {
            for (Map.Entry<String, ?> property : properties.entrySet()) {
                message.setObjectProperty(property.getKey(), property.getValue());
            }
        }
    }
}
