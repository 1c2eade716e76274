package io.waybill;

import io.waybill.jms.message.WaybillMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import org.jspecify.annotations.Nullable;

/** The names and values of the {@code JMS_MSMQ_} message properties, and the way to reject a message. */
public final class Msmq {
    /** The prefix of every property named here. */
    public static final String PREFIX = "JMS_MSMQ_";

    /** Which acknowledgments to send: the {@code ACK_} flags, as a number or by name. */
    public static final String ACKNOWLEDGE = PREFIX + "Acknowledge";
    /** The queue that gets the acknowledgments. */
    public static final String ADMIN_QUEUE = PREFIX + "AdminQueue";
    /** Whether to keep dead letters and journal copies: {@link #DEADLETTER} and {@link #JOURNAL_COPY}. */
    public static final String JOURNAL = PREFIX + "Journal";
    /** The application's own dead-letter queue, for transactional sends only. */
    public static final String DEAD_LETTER_QUEUE = PREFIX + "DeadLetterQueue";
    /** Milliseconds from the send within which the message must reach its queue. */
    public static final String TIME_TO_REACH_QUEUE = PREFIX + "TimeToReachQueue";
    /** Up to 249 characters, copied to acknowledgments. */
    public static final String LABEL = PREFIX + "Label";
    /** An int, copied to acknowledgments. */
    public static final String APP_SPECIFIC = PREFIX + "AppSpecific";
    /** A string, copied to acknowledgments. */
    public static final String EXTENSION = PREFIX + "Extension";
    /** Whether to report each hop between queue managers. */
    public static final String TRACE = PREFIX + "Trace";
    /** Whether the message is to be signed between queue managers. */
    public static final String AUTH_LEVEL = PREFIX + "AuthLevel";
    /** Whether the body is private. */
    public static final String PRIV_LEVEL = PREFIX + "PrivLevel";
    /** A GUID that marks the sender as a connector, which may set {@link #CLASS}. */
    public static final String CONNECTOR_TYPE = PREFIX + "ConnectorType";

    /** The {@link MessageClass}, as MSMQ's number. */
    public static final String CLASS = PREFIX + "Class";
    /** The {@link MessageClass}, by name. */
    public static final String CLASS_NAME = PREFIX + "ClassName";
    /** Whether the message may have arrived although a failure is reported. */
    public static final String IN_DOUBT = PREFIX + "InDoubt";
    /** What happened, in a sentence for a person. */
    public static final String REASON = PREFIX + "Reason";
    /** The queue that the message was first addressed to. */
    public static final String DESTINATION_QUEUE = PREFIX + "DestinationQueue";
    /** The destination as the sender wrote it. */
    public static final String RESPONSE_FORMAT_NAME = PREFIX + "ResponseFormatName";
    /** The subscription in which a topic's message met its fate. */
    public static final String SUBSCRIPTION = PREFIX + "Subscription";
    /** The number of characters in {@link #DEAD_LETTER_QUEUE}. */
    public static final String DEAD_LETTER_QUEUE_LENGTH = PREFIX + "DeadLetterQueueLength";
    /** The GUID of the queue manager that the message was sent through. */
    public static final String SOURCE_MACHINE = PREFIX + "SourceMachine";
    /** Whether the message's signature was verified. */
    public static final String AUTHENTICATED = PREFIX + "Authenticated";

    /** On a route report: {@code left} or {@code entered}. */
    public static final String REPORT_EVENT = "reportEvent";
    /** On a route report: the queue manager that the message left or entered. */
    public static final String REPORT_QUEUE_MANAGER = "reportQueueManager";
    /** On a route report: the peer that the message goes to next, unless it has reached its destination. */
    public static final String REPORT_NEXT_HOP = "reportNextHop";
    /** On a route report: the number of the hop, from 1. */
    public static final String REPORT_HOP_COUNT = "reportHopCount";

    /** No acknowledgments. */
    public static final int ACK_NONE = 0;
    /** Acknowledge arrival in the queue. */
    public static final int ACK_POS_ARRIVAL = 1;
    /** Acknowledge receipt. */
    public static final int ACK_POS_RECEIVE = 2;
    /** Report a failure to arrive. */
    public static final int ACK_NEG_ARRIVAL = 4;
    /** Report a failure after arrival. */
    public static final int ACK_NEG_RECEIVE = 8;
    /** Report a failure to arrive. */
    public static final int ACK_NACK_REACH_QUEUE = ACK_NEG_ARRIVAL;
    /** Report arrival, or the failure to arrive. */
    public static final int ACK_FULL_REACH_QUEUE = ACK_POS_ARRIVAL | ACK_NEG_ARRIVAL;
    /** Report every failure. */
    public static final int ACK_NACK_RECEIVE = ACK_NEG_ARRIVAL | ACK_NEG_RECEIVE;
    /** Report receipt and every failure, but not arrival. */
    public static final int ACK_FULL_RECEIVE = ACK_POS_RECEIVE | ACK_NACK_RECEIVE;

    /** Keep neither dead letters nor journal copies. */
    public static final int JOURNAL_NONE = 0;
    /** Keep a dead letter for every failure. */
    public static final int DEADLETTER = 1;
    /** Keep a copy in {@link #SYSTEM_JOURNAL}. */
    public static final int JOURNAL_COPY = 2;

    /** The system queue for non-transactional dead letters. */
    public static final String SYSTEM_DEADLETTER = "SYSTEM$;DEADLETTER";
    /** The system queue for transactional dead letters. */
    public static final String SYSTEM_DEADXACT = "SYSTEM$;DEADXACT";
    /** The system queue for senders' journal copies. */
    public static final String SYSTEM_JOURNAL = "SYSTEM$;JOURNAL";

    private Msmq() {}

    /** Rejects a received message without giving a reason; see {@link #reject(Message, String)}. */
    public static void reject(Message message) throws JMSException {
        reject(message, null);
    }

    /**
     * Marks a received message as rejected. When it is then acknowledged or committed, its fate is {@link
     * MessageClass#NACK_RECEIVE_REJECTED} instead of receipt.
     *
     * @param reason becomes {@link #REASON} on the acknowledgment and the dead letter
     * @throws JMSException if the message did not come from a Waybill consumer, or is already acknowledged
     */
    public static void reject(Message message, @Nullable String reason) throws JMSException {
        if (message instanceof WaybillMessage received) {
            received.reject(reason);
        } else {
            throw new MessageFormatException("Only a message received from Waybill can be rejected");
        }
    }
}
