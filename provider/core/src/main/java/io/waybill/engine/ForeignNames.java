package io.waybill.engine;

import io.waybill.Msmq;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;

/** Refuses names that mean something to another broker, and would silently do nothing here. */
final class ForeignNames {
    private static final String SHARE = "Call createSharedDurableConsumer on the topic instead.";

    private ForeignNames() {}

    /** Checks a queue that is about to be created on first use. An operator may still create it by name. */
    static void checkQueue(String name) {
        if (name.startsWith("Consumer.") && name.contains(".VirtualTopic.")) {
            throw foreign(name, "an ActiveMQ virtual topic's queue", SHARE);
        }
        if (name.contains("::")) {
            throw foreign(
                    name, "an Artemis fully qualified queue name", "Use the queue's plain name. For a topic: " + SHARE);
        }
        if (name.equals("ActiveMQ.DLQ")) {
            throw foreign(
                    name,
                    "ActiveMQ's dead-letter queue",
                    "Read " + Msmq.SYSTEM_DEADLETTER + " and " + Msmq.SYSTEM_DEADXACT
                            + ", or create this queue and name it in the queue setting 'deadLetterQueue'.");
        }
        if (TopicPattern.isWildcard(name)) {
            throw foreign(name, "a wildcard, which works for topics only", "Create a consumer for each queue.");
        }
        checkManagement(name);
    }

    static void checkTopic(String name) {
        if (name.contains("::")) {
            throw foreign(name, "an Artemis fully qualified queue name", SHARE);
        }
        checkManagement(name);
    }

    private static void checkManagement(String name) {
        if (name.startsWith("ActiveMQ.Advisory.")
                || name.startsWith("ActiveMQ.Statistics.")
                || name.startsWith("ActiveMQ.Scheduler.")
                || name.equals("activemq.management")
                || name.equals("activemq.notifications")) {
            throw foreign(
                    name,
                    "one of ActiveMQ's management destinations",
                    "Use WaybillConnectionFactory.admin(), or ask for acknowledgments with " + Msmq.ACKNOWLEDGE + ".");
        }
    }

    private static Refusal foreign(String name, String what, String advice) {
        return new Refusal(ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME, Text.quote(name) + " is " + what + ". " + advice);
    }
}
