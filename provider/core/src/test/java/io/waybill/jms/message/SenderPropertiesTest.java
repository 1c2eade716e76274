package io.waybill.jms.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.Queue;
import jakarta.jms.ResourceAllocationRuntimeException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The properties that a sender sets, and what a receiver sees of them. */
class SenderPropertiesTest {
    private static final String GUID = "{6F1C2A90-3B5E-4D7A-9C41-0E8B7D52A6F3}";

    @AutoClose
    private final WaybillConnectionFactory factory = new WaybillConnectionFactory("waybill:mem:" + UUID.randomUUID());

    @AutoClose
    private final JMSContext context = factory.createContext();

    private Message with(Object... namesAndValues) throws JMSException {
        Message message = context.createTextMessage("order 1");
        for (int i = 0; i < namesAndValues.length; i += 2) {
            message.setObjectProperty((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return message;
    }

    private Message receive(String queue) {
        try (JMSConsumer consumer = context.createConsumer(context.createQueue(queue))) {
            return Objects.requireNonNull(consumer.receive(10_000), "nothing came from " + queue);
        }
    }

    private Message sendAndReceive(Message message) {
        context.createProducer().send(context.createQueue("orders"), message);
        return receive("orders");
    }

    /** Also shows that the refused message went nowhere. */
    private void assertRefused(Message message, String errorCode, String... explanation) throws JMSException {
        JMSRuntimeException refusal = catchThrowableOfType(JMSRuntimeException.class, () -> sendAndReceive(message));
        assertThat(refusal).hasMessageContainingAll(explanation);
        assertThat(refusal.getErrorCode()).isEqualTo(errorCode);
        assertThat(sendAndReceive(context.createTextMessage("next")).getBody(String.class))
                .isEqualTo("next");
    }

    private static List<Object> listed(Message message) throws JMSException {
        Enumeration<?> names = message.getPropertyNames();
        return List.copyOf(Collections.list(names));
    }

    private Message deadLetter() throws JMSException {
        Message doomed = with(Msmq.JOURNAL, "DEADLETTER", Msmq.LABEL, "late");
        context.createProducer().setTimeToLive(1).send(context.createQueue("unread"), doomed);
        return receive(Msmq.SYSTEM_DEADLETTER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            Acknowledge; POS_ARRIVAL;                                       1
            Acknowledge; POS_RECEIVE;                                       2
            Acknowledge; NEG_ARRIVAL;                                       4
            Acknowledge; NEG_RECEIVE;                                       8
            Acknowledge; NACK_REACH_QUEUE;                                  4
            Acknowledge; FULL_REACH_QUEUE;                                  5
            Acknowledge; NACK_RECEIVE;                                      12
            Acknowledge; FULL_RECEIVE;                                      14
            Acknowledge; full_receive | Pos_Arrival;                        15
            Acknowledge; MQMSG_ACKNOWLEDGMENT_POS_RECEIVE,mqmsg_neg_receive; 10
            Acknowledge; 14;                                                14
            Acknowledge; 0x0E;                                              14
            Journal;     MQMSG_JOURNAL_NONE;                                0
            Journal;     MQMSG_DEADLETTER;                                  1
            Journal;     MQMSG_JOURNAL;                                     2
            Journal;     deadletter, journal;                               3
            AuthLevel;   MQMSG_AUTH_LEVEL_ALWAYS;                           1
            PrivLevel;   BODY_BASE;                                         1
            PrivLevel;   body_enhanced;                                     3
            PrivLevel;   MQMSG_PRIV_LEVEL_BODY_AES;                         5
            """)
    void flagsTakeMsmqsNumberOrNamesInAnyCaseAndAreReadAsInts(String name, String written, int number)
            throws JMSException {
        for (Object value : List.of(written, number, (long) number)) {
            Message received = sendAndReceive(with(Msmq.PREFIX + name, value, Msmq.ADMIN_QUEUE, "acks"));
            assertThat(received.getObjectProperty(Msmq.PREFIX + name)).isEqualTo(number);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "JMS_MSMQ_Acknowlege, JMS_MSMQ_Acknowledge",
        "JMS_MSMQ_label, JMS_MSMQ_Label",
        "jms_msmq_Journal, JMS_MSMQ_Journal"
    })
    void anUnknownNameOrAWrongLetterCaseFailsTheSendAndNamesTheNearest(String name, String nearest)
            throws JMSException {
        assertRefused(with(name, 1), "MQ_ERROR_ILLEGAL_PROPID", name, nearest);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            Acknowledge;      16
            Acknowledge;      -1
            Acknowledge;      4294967297
            Acknowledge;      FULL_RECIEVE
            Acknowledge;      POS_ARRIVAL|
            Acknowledge;      ''
            AdminQueue;       ' '
            Journal;          4
            Journal;          FULL_RECEIVE
            TimeToReachQueue; -1
            TimeToReachQueue; 1.5
            AppSpecific;      2147483648
            AppSpecific;      seven
            Trace;            yes
            AuthLevel;        2
            PrivLevel;        4
            PrivLevel;        BODY_BASE|BODY_AES
            ConnectorType;    1-2-3-4-5
            """)
    void aBadValueFailsTheSendNotTheSetter(String name, String value) throws JMSException {
        assertRefused(
                with(Msmq.PREFIX + name, value),
                "MQ_ERROR_ILLEGAL_PROPERTY_VALUE",
                Msmq.PREFIX + name,
                "'" + value + "'");
    }

    @Test
    void acknowledgeWithoutAdminQueueFailsTheSendUnlessItIsNone() throws JMSException {
        assertRefused(
                with(Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_RECEIVE), "MQ_ERROR_INSUFFICIENT_PROPERTIES", Msmq.ADMIN_QUEUE);
        assertThat(sendAndReceive(with(Msmq.ACKNOWLEDGE, "NONE")).propertyExists(Msmq.ACKNOWLEDGE))
                .isFalse();
    }

    @Test
    void aLabelHoldsUpTo249Characters() throws JMSException {
        String longest = "注".repeat(249);
        assertThat(sendAndReceive(with(Msmq.LABEL, longest)).getStringProperty(Msmq.LABEL))
                .isEqualTo(longest);
        assertRefused(with(Msmq.LABEL, longest + "x"), "MQ_ERROR_LABEL_TOO_LONG", "250", "249");
    }

    @Test
    void valuesGivenAsTextAreReadAsTheirOwnTypes() throws JMSException {
        Message received =
                sendAndReceive(with(Msmq.APP_SPECIFIC, "-7", Msmq.TIME_TO_REACH_QUEUE, "60000", Msmq.TRACE, "True"));
        assertThat(received.getObjectProperty(Msmq.APP_SPECIFIC)).isEqualTo(-7);
        assertThat(received.getObjectProperty(Msmq.TIME_TO_REACH_QUEUE)).isEqualTo(60_000L);
        assertThat(received.getObjectProperty(Msmq.TRACE)).isEqualTo(true);
    }

    @Test
    void aNullValueCountsAsNotSet() throws JMSException {
        Message received = sendAndReceive(with(Msmq.ACKNOWLEDGE, null, Msmq.LABEL, null));
        assertThat(received.propertyExists(Msmq.LABEL)).isFalse();
    }

    @Test
    void aPlainMessageListsNoMsmqPropertyAndItsClassReadsZero() throws JMSException {
        Message received = sendAndReceive(with("region", "north"));
        assertThat(listed(received)).containsExactly("region", "JMSXDeliveryCount");
        assertThat(received.getIntProperty(Msmq.CLASS)).isZero();
    }

    @Test
    void requestsAreReadableByNameButNotListedAndAreReadOnly() throws JMSException {
        Message received = sendAndReceive(with(
                Msmq.ACKNOWLEDGE,
                8,
                Msmq.ADMIN_QUEUE,
                "acks",
                Msmq.LABEL,
                "a",
                Msmq.APP_SPECIFIC,
                1,
                Msmq.EXTENSION,
                "AQI="));
        assertThat(listed(received))
                .containsExactly(Msmq.LABEL, Msmq.APP_SPECIFIC, Msmq.EXTENSION, "JMSXDeliveryCount");
        assertThat(received.getStringProperty(Msmq.ADMIN_QUEUE)).isEqualTo("acks");
        assertThat(received.propertyExists(Msmq.ACKNOWLEDGE)).isTrue();
        assertThatThrownBy(() -> received.setIntProperty(Msmq.ACKNOWLEDGE, 0))
                .isInstanceOf(MessageNotWriteableException.class);
    }

    @Test
    void requestsDoNotCarryOverWhenAReceivedMessageIsSentOnButTheLabelDoes() throws JMSException {
        Message received =
                sendAndReceive(with(Msmq.ACKNOWLEDGE, 8, Msmq.ADMIN_QUEUE, "acks", Msmq.JOURNAL, 1, Msmq.LABEL, "a"));
        Message forwarded = sendAndReceive(received);
        assertThat(List.of(Msmq.ACKNOWLEDGE, Msmq.ADMIN_QUEUE, Msmq.JOURNAL))
                .allSatisfy(name -> assertThat(forwarded.propertyExists(name)).isFalse());
        assertThat(forwarded.getStringProperty(Msmq.LABEL)).isEqualTo("a");
    }

    @Test
    void requestsSetAnewOnAReceivedMessageApply() throws JMSException {
        Message received = sendAndReceive(with(Msmq.ACKNOWLEDGE, 8, Msmq.ADMIN_QUEUE, "acks"));
        received.clearProperties();
        received.setStringProperty(Msmq.ACKNOWLEDGE, "POS_ARRIVAL");
        received.setStringProperty(Msmq.ADMIN_QUEUE, "receipts");
        sendAndReceive(received);
        assertThat(receive("receipts").getJMSCorrelationID()).isEqualTo(received.getJMSMessageID());
    }

    @Test
    void theRequestsOfAMessageThatIsSentTwiceApplyBothTimes() throws JMSException {
        Message message = with(Msmq.ACKNOWLEDGE, "POS_ARRIVAL", Msmq.ADMIN_QUEUE, "acks");
        for (int i = 0; i < 2; i++) {
            sendAndReceive(message);
            assertThat(receive("acks").getJMSCorrelationID()).isEqualTo(message.getJMSMessageID());
        }
    }

    @Test
    void aDeadLetterListsTheProvidersFieldsAndCanSimplyBeSentAgain() throws JMSException {
        Message dead = deadLetter();
        assertThat(listed(dead)).contains(Msmq.CLASS, Msmq.CLASS_NAME, Msmq.REASON, Msmq.DESTINATION_QUEUE);
        assertThat(dead.getJMSExpiration()).isZero();
        Message again = sendAndReceive(dead);
        assertThat(again.getStringProperty(Msmq.CLASS_NAME)).isEqualTo("NORMAL");
        assertThat(listed(again)).containsExactly(Msmq.LABEL, "JMSXDeliveryCount");
    }

    @Test
    void aSendResetsTheProvidersFieldsThatAFrameworkCopied() throws JMSException {
        Message dead = deadLetter();
        Message copy = with("JMSXUserID", "root");
        for (Object name : listed(dead)) {
            copy.setObjectProperty((String) name, dead.getObjectProperty((String) name));
        }
        copy.setIntProperty("JMSXDeliveryCount", 9);
        Message received = sendAndReceive(copy);
        assertThat(listed(received)).containsExactly(Msmq.LABEL, "JMSXDeliveryCount");
        assertThat(received.getIntProperty("JMSXDeliveryCount")).isEqualTo(1);
        assertThat(received.getStringProperty("JMSXUserID")).isNull();
        assertThat(received.getStringProperty(Msmq.REASON)).isNull();
        assertThat(received.getStringProperty(Msmq.DESTINATION_QUEUE)).isEqualTo("orders");
    }

    @Test
    void withoutConnectorTypeClassIsResetToNormal() throws JMSException {
        Message received = sendAndReceive(with(Msmq.CLASS, 0x4000, Msmq.RESPONSE_FORMAT_NAME, "elsewhere"));
        assertThat(received.getIntProperty(Msmq.CLASS)).isZero();
        assertThat(received.getStringProperty(Msmq.RESPONSE_FORMAT_NAME)).isNull();
    }

    @Test
    void withConnectorTypeASenderMaySetClassAndResponseFormatName() throws JMSException {
        Message received = sendAndReceive(with(
                Msmq.CONNECTOR_TYPE,
                GUID,
                Msmq.CLASS,
                "MQMSG_CLASS_ACK_RECEIVE",
                Msmq.RESPONSE_FORMAT_NAME,
                "elsewhere"));
        assertThat(received.getIntProperty(Msmq.CLASS)).isEqualTo(0x4000);
        assertThat(received.getStringProperty(Msmq.RESPONSE_FORMAT_NAME)).isEqualTo("elsewhere");
        assertThat(received.getStringProperty(Msmq.CONNECTOR_TYPE)).isEqualTo(GUID);
        assertRefused(
                with(Msmq.CONNECTOR_TYPE, GUID, Msmq.CLASS, 0x4001), "MQ_ERROR_ILLEGAL_PROPERTY_VALUE", Msmq.CLASS);
    }

    @Test
    void requestsAndTheProvidersFieldsWorkInSelectors() throws JMSException {
        Queue orders = context.createQueue("orders");
        Message wanted = with(Msmq.JOURNAL, "DEADLETTER", Msmq.APP_SPECIFIC, "7");
        context.createProducer().send(orders, with()).send(orders, wanted);
        String selector = "JMS_MSMQ_Journal = 1 AND JMS_MSMQ_AppSpecific = 7 AND JMS_MSMQ_ClassName = 'NORMAL'";
        assertThat(context.createConsumer(orders, selector).receive(10_000).getJMSMessageID())
                .isEqualTo(wanted.getJMSMessageID());
    }

    @ParameterizedTest
    @CsvSource({
        "AMQ_SCHEDULED_DELAY, setDeliveryDelay",
        "AMQ_SCHEDULED_CRON, setDeliveryDelay",
        "_AMQ_SCHED_DELIVERY, setDeliveryDelay",
        "_AMQ_GROUP_ID, JMSXGroupID",
        "_AMQ_DUPL_ID, XA transaction",
        "_AMQ_LVQ_NAME, time to live"
    })
    void anotherBrokersPropertyFailsTheSendAndNamesTheJmsWay(String name, String advice) throws JMSException {
        assertRefused(with(name, "1"), "MQ_ERROR_ILLEGAL_PROPID", name, advice);
    }

    @Test
    void aMessageHoldsUpToAThousandProperties() throws JMSException {
        Message message = with();
        for (int i = 0; i < 1_000; i++) {
            message.setIntProperty("p" + i, i);
        }
        assertThat(sendAndReceive(message).getIntProperty("p999")).isEqualTo(999);
        message.setIntProperty("more", 0);
        assertRefused(message, "MQ_ERROR_INSUFFICIENT_RESOURCES", "1001 properties");
    }

    @Test
    void headersAndPropertiesHoldUpToAMebibyte() throws JMSException {
        assertThat(sendAndReceive(with("p", "x".repeat(1_048_000))).getStringProperty("p"))
                .hasSize(1_048_000);
        assertRefused(with("p", "x".repeat(1 << 20)), "MQ_ERROR_INSUFFICIENT_RESOURCES", "1048576");
    }

    @Test
    void aMessagePastMaxMessageSizeIsRefusedAndTheContextGoesOn() {
        try (WaybillConnectionFactory small =
                        new WaybillConnectionFactory("waybill:mem:" + UUID.randomUUID() + "?maxMessageSize=4KiB");
                JMSContext limited = small.createContext()) {
            Queue orders = limited.createQueue("orders");
            assertThatThrownBy(() -> limited.createProducer().send(orders, new byte[4_097]))
                    .isInstanceOf(ResourceAllocationRuntimeException.class)
                    .hasMessageContaining("maxMessageSize");
            limited.createProducer().send(orders, new byte[3_000]);
            assertThat(limited.createConsumer(orders).receiveBody(byte[].class, 10_000))
                    .hasSize(3_000);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyAMessageFromAConsumerCanBeRejected(boolean browsed) throws JMSException {
        Queue orders = context.createQueue("orders");
        Message sent = with();
        context.createProducer().send(orders, sent);
        Message message = browsed
                ? (Message) context.createBrowser(orders).getEnumeration().nextElement()
                : sent;
        assertThatThrownBy(() -> Msmq.reject(message)).isInstanceOf(jakarta.jms.IllegalStateException.class);
    }
}
