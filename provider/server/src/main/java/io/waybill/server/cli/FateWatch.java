package io.waybill.server.cli;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.error.Text;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the acknowledgments of one message, from the sender's admin queue or else a temporary one. */
final class FateWatch {
    private final FateOptions options;
    private final Verb verb;
    private final Session session;
    private final jakarta.jms.Queue queue;

    /** Fails now, before anything is sent, if the acknowledgments could not be read. */
    FateWatch(Connection connection, FateOptions options, Verb verb) throws JMSException {
        this.options = options;
        this.verb = verb;
        session = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
        queue = options.adminQueue == null ? session.createTemporaryQueue() : session.createQueue(options.adminQueue);
        consumer("").close();
    }

    String adminQueue() throws JMSException {
        return queue.getQueueName();
    }

    /** Prints acknowledgments until each of the message's {@code copies} has met its fate. */
    Exit await(Terminal terminal, String id, int copies) throws IOException {
        long startedNs = System.nanoTime();
        Exit exit = Exit.DONE;
        try (Progress progress = new Progress(terminal, () -> "Waiting for its fate");
                MessageConsumer consumer = consumer(id)) {
            for (int open = copies; open > 0; ) {
                Duration left =
                        options.timeout == null ? null : options.timeout.minusNanos(System.nanoTime() - startedNs);
                Message acknowledgment = MessageVerb.next(consumer, left);
                if (acknowledgment == null) {
                    throw new Failure(Exit.NOTHING, "The message was sent, but its fate is not known yet.");
                }
                MessageClass fate = print(terminal, acknowledgment);
                acknowledgment.acknowledge();
                open -= options.isLast(fate) ? 1 : 0;
                exit = fate.isNegative() ? Exit.NEGATIVE : exit;
            }
            return exit;
        } catch (JMSException lost) {
            throw new Failure(Exit.UNKNOWN, "The message was sent, but its fate is not known. " + lost.getMessage());
        }
    }

    private MessageConsumer consumer(String id) throws JMSException {
        return session.createConsumer(queue, "JMSCorrelationID = '" + id + "'");
    }

    private MessageClass print(Terminal terminal, Message acknowledgment) throws JMSException, IOException {
        MessageClass fate = MessageClass.of(acknowledgment.getIntProperty(Msmq.CLASS));
        String where = acknowledgment.getStringProperty(Msmq.DESTINATION_QUEUE);
        String subscription = acknowledgment.getStringProperty(Msmq.SUBSCRIPTION);
        String reason = acknowledgment.getStringProperty(Msmq.REASON);
        boolean inDoubt = acknowledgment.getBooleanProperty(Msmq.IN_DOUBT);
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", acknowledgment.getJMSCorrelationID());
        fields.put("class", fate.name());
        fields.put("queue", where);
        fields.put("subscription", subscription);
        fields.put("inDoubt", inDoubt);
        fields.put("reason", reason);
        String sentence = fate + " in " + Text.quote(where)
                + (subscription == null ? "" : " for " + Text.quote(subscription))
                + (inDoubt ? ", in doubt" : "")
                + (reason == null ? "." : ": " + reason);
        verb.report(terminal, sentence, fields);
        return fate;
    }
}
