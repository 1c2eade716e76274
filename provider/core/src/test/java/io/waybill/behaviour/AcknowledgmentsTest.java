package io.waybill.behaviour;

import static io.waybill.MessageClass.ACK_REACH_QUEUE;
import static io.waybill.MessageClass.ACK_RECEIVE;
import static io.waybill.MessageClass.NACK_BAD_DST_Q;
import static io.waybill.MessageClass.NACK_NOT_TRANSACTIONAL_MSG;
import static io.waybill.MessageClass.NACK_Q_PURGED;
import static io.waybill.MessageClass.NORMAL;
import static io.waybill.behaviour.Draft.ACKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueKind;
import io.waybill.QueueSettings;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import java.util.BitSet;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.UUID;

/** When acknowledgments are issued, and what they hold. */
class AcknowledgmentsTest extends Behaviour {
    private static final int ALL = 15;

    @Everywhere
    void eachFlagAsksForItsOwnClasses() throws Exception {
        admin().createQueue("closed", QueueSettings.DEFAULTS.withKind(QueueKind.TRANSACTIONAL));
        for (int flags = 0; flags <= ALL; flags++) {
            message("received").acknowledge(flags).sendTo("orders");
            only("orders");
            message("refused").acknowledge(flags).journal(Msmq.DEADLETTER).sendTo("closed");
            message("purged").acknowledge(flags & ~Msmq.ACK_POS_ARRIVAL).sendTo("orders");
            admin().purgeQueue("orders");

            List<MessageClass> byBit = List.of(ACK_REACH_QUEUE, ACK_RECEIVE, NACK_NOT_TRANSACTIONAL_MSG, NACK_Q_PURGED);
            assertThat(classes(drain(ACKS)))
                    .as("flags %d", flags)
                    .isEqualTo(BitSet.valueOf(new long[] {flags}).stream()
                            .mapToObj(byBit::get)
                            .toList());
        }
    }

    @Everywhere
    void arrivalInATransactionIsAcknowledgedAtCommitAndNeverAfterRollback() throws Exception {
        Session session = transacted();
        message("undone").acknowledge(ALL).sendIn(session, "orders");
        session.rollback();
        Message sent = message("order").acknowledge(ALL).sendIn(session, "orders");
        assertThat(drain(ACKS)).isEmpty();

        session.commit();

        Message ack = only(ACKS);
        assertThat(classOf(ack)).isEqualTo(ACK_REACH_QUEUE);
        assertThat(ack.getJMSCorrelationID()).isEqualTo(sent.getJMSMessageID());
    }

    @Everywhere
    void receiptIsAcknowledgedAtCommitAndNeverOnPrefetchBrowseOrRollback() throws Exception {
        Message first = message("first").acknowledge(Msmq.ACK_FULL_RECEIVE).sendTo("orders");
        message("prefetched").acknowledge(Msmq.ACK_FULL_RECEIVE).sendTo("orders");
        assertThat(browse("orders")).hasSize(2);
        Session session = transacted();
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        next(consumer);
        next(consumer);
        session.rollback();
        next(consumer);
        assertThat(drain(ACKS)).isEmpty();

        session.commit();

        Message ack = only(ACKS);
        assertThat(classOf(ack)).isEqualTo(ACK_RECEIVE);
        assertThat(ack.getJMSCorrelationID()).isEqualTo(first.getJMSMessageID());
    }

    @Everywhere
    void receiptIsAcknowledgedInEveryAcknowledgeMode() throws Exception {
        MessageConsumer acks = session().createConsumer(queue(ACKS));
        for (int mode : List.of(Session.AUTO_ACKNOWLEDGE, Session.DUPS_OK_ACKNOWLEDGE, Session.CLIENT_ACKNOWLEDGE)) {
            Message sent = message("order").acknowledge(Msmq.ACK_POS_RECEIVE).sendTo("orders");
            try (Session session = session(mode)) {
                Message received = next(session.createConsumer(queue("orders")));
                if (mode == Session.CLIENT_ACKNOWLEDGE) {
                    assertThat(acks.receiveNoWait()).isNull();
                    received.acknowledge();
                }
                assertThat(next(acks).getJMSCorrelationID()).isEqualTo(sent.getJMSMessageID());
            }
        }
    }

    @Everywhere
    void aPositiveAcknowledgmentHasItsOwnIdNoBodyNoRequestsAndNoTimers() throws Exception {
        Message sent = message("order")
                .acknowledge(Msmq.ACK_POS_ARRIVAL)
                .correlationId("the sender's")
                .with("colour", "red")
                .with(Msmq.TIME_TO_REACH_QUEUE, 500L)
                .timeToLive(1_000)
                .sendTo("orders");
        advance(60_000);

        Message ack = only(ACKS);

        assertThat(ack.getJMSMessageID()).startsWith("ID:").isNotEqualTo(sent.getJMSMessageID());
        assertThat(ack.getJMSCorrelationID()).isEqualTo(sent.getJMSMessageID());
        assertThat(ack.getIntProperty(Msmq.CLASS)).isEqualTo(0x0002);
        assertThat(ack.getStringProperty(Msmq.CLASS_NAME)).isEqualTo("ACK_REACH_QUEUE");
        assertThat(ack.getBody(Object.class)).isNull();
        assertThat(ack.getJMSDestination()).isEqualTo(queue(ACKS));
        assertThat(ack.getJMSReplyTo()).isEqualTo(queue("orders"));
        assertThat(ack.getStringProperty(Msmq.RESPONSE_FORMAT_NAME)).isEqualTo("orders");
        assertThat(ack.getJMSExpiration()).isZero();
        assertThat(List.of(Msmq.ACKNOWLEDGE, Msmq.ADMIN_QUEUE, Msmq.TIME_TO_REACH_QUEUE))
                .allSatisfy(name -> assertThat(property(ack, name)).isNull());
    }

    @Everywhere
    void anAcknowledgmentKeepsDeliveryModePriorityLabelAppSpecificExtensionAndJournal() throws Exception {
        message("express")
                .acknowledge(Msmq.ACK_POS_ARRIVAL)
                .nonPersistent()
                .priority(7)
                .with(Msmq.LABEL, "label")
                .with(Msmq.APP_SPECIFIC, 42)
                .with(Msmq.EXTENSION, "AQID")
                .journal(Msmq.DEADLETTER)
                .sendTo("orders");
        message("plain").acknowledge(Msmq.ACK_POS_ARRIVAL).priority(1).sendTo("orders");

        List<Message> acks = drain(ACKS);

        assertThat(acks.get(0).getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
        assertThat(acks.get(1).getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        assertThat(acks.get(0).getJMSPriority()).isEqualTo(7);
        assertThat(acks.get(1).getJMSPriority()).isEqualTo(1);
        assertThat(properties(acks, Msmq.LABEL)).containsExactly("label", null);
        assertThat(properties(acks, Msmq.APP_SPECIFIC)).containsExactly(42, null);
        assertThat(properties(acks, Msmq.EXTENSION)).containsExactly("AQID", null);
        assertThat(properties(acks, Msmq.JOURNAL)).containsExactly(Msmq.DEADLETTER, null);
    }

    @Everywhere
    void aNegativeAcknowledgmentCarriesTheOriginalsBodyInTheSameType() throws Exception {
        BytesMessage bytes = session().createBytesMessage();
        bytes.writeInt(7);
        MapMessage map = session().createMapMessage();
        map.setInt("count", 7);
        StreamMessage stream = session().createStreamMessage();
        stream.writeInt(7);
        MessageProducer producer = session().createProducer(queue("orders"));
        for (Message message : List.of(
                session().createTextMessage("7"), bytes, map, stream, session().createObjectMessage(7))) {
            message.setIntProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_NACK_RECEIVE);
            message.setStringProperty(Msmq.ADMIN_QUEUE, ACKS);
            producer.send(message);
        }
        admin().purgeQueue("orders");

        List<Message> acks = drain(ACKS);

        assertThat(text(acks.get(0))).isEqualTo("7");
        assertThat(((BytesMessage) acks.get(1)).readInt()).isEqualTo(7);
        assertThat(((MapMessage) acks.get(2)).getInt("count")).isEqualTo(7);
        assertThat(((StreamMessage) acks.get(3)).readInt()).isEqualTo(7);
        assertThat(((ObjectMessage) acks.get(4)).getObject()).isEqualTo(7);
    }

    @Everywhere
    void aPrivateMessagesBodyIsLeftOutOfItsNegativeAcknowledgment() throws Exception {
        message("secret")
                .acknowledge(Msmq.ACK_NACK_RECEIVE)
                .with(Msmq.PRIV_LEVEL, 5)
                .sendTo("orders");
        admin().purgeQueue("orders");

        assertThat(only(ACKS).getBody(Object.class)).isNull();
    }

    @Everywhere
    void anAcknowledgmentCausesNoAcknowledgmentAndNoJournalCopy() throws Exception {
        admin().createQueue(ACKS, QueueSettings.DEFAULTS.withJournal(true));
        message("order").acknowledge(ALL).journal(Msmq.JOURNAL_COPY).sendTo("orders");

        only(ACKS);

        assertThat(drain(ACKS)).isEmpty();
        assertThat(drain(ACKS + ";JOURNAL")).isEmpty();
        assertThat(texts(drain(Msmq.SYSTEM_JOURNAL))).containsExactly("order");
    }

    @Everywhere
    void anAcknowledgmentThatCannotBeDeliveredGoesToTheSystemDeadLetterQueue() throws Exception {
        start("autoCreate=false&queue.orders.kind=any&queue.acks.maxMessages=1");
        Message sent = message("order").acknowledge(ALL).commitTo("orders");
        only("orders");
        Message whenFull = only(Msmq.SYSTEM_DEADLETTER);
        message("order").acknowledge(Msmq.ACK_POS_RECEIVE).sendTo("orders");
        admin().deleteQueue(ACKS);
        only("orders");
        Message whenMissing = only(Msmq.SYSTEM_DEADLETTER);

        assertThat(whenFull.getJMSCorrelationID()).isEqualTo(sent.getJMSMessageID());
        assertThat(whenFull.getStringProperty(Msmq.REASON)).contains("'acks'", "full");
        assertThat(whenMissing.getStringProperty(Msmq.REASON)).contains("'acks' does not exist");
        assertThat(classes(List.of(whenFull, whenMissing))).containsOnly(ACK_RECEIVE);
    }

    @Everywhere
    void theAdminQueueIsCheckedAtSend() throws Exception {
        start("autoCreate=false&queue.orders.kind=any&queue.strict.kind=transactional");
        Draft draft = message("order").acknowledge(ALL);

        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> draft.sendTo("orders"));
        refused(
                "MQ_ERROR_TRANSACTION_USAGE",
                () -> draft.with(Msmq.ADMIN_QUEUE, "strict").commitTo("orders"));
        refused(
                "MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION",
                () -> draft.with(Msmq.ADMIN_QUEUE, "orders,strict").sendTo("orders"));
        refused(
                "MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION",
                () -> draft.with(Msmq.ADMIN_QUEUE, Msmq.SYSTEM_JOURNAL).sendTo("orders"));
        assertThat(depth("orders")).isZero();
    }

    @Everywhere
    void aTemporaryQueueCanBeTheAdminQueue() throws Exception {
        TemporaryQueue acks = session().createTemporaryQueue();
        message("order")
                .acknowledge(ALL)
                .with(Msmq.ADMIN_QUEUE, acks.getQueueName())
                .sendTo("orders");
        only("orders");

        List<Message> received = drain(session().createConsumer(acks));

        assertThat(classes(received)).containsExactly(ACK_REACH_QUEUE, ACK_RECEIVE);
        assertThat(received.get(0).getJMSDestination()).isEqualTo(acks);
    }

    @Everywhere(restarts = true)
    void aPersistentOriginalsAcknowledgmentsAreIssuedOnceAcrossCrashes() throws Exception {
        message("order").acknowledge(ALL).sendTo("orders");
        crash();
        next(transacted().createConsumer(queue("orders")));
        crash();
        only("orders");
        crash();

        assertThat(classes(drain(ACKS))).containsExactly(ACK_REACH_QUEUE, ACK_RECEIVE);
    }

    @Everywhere
    void theProvidersFieldsAreListedOnAcknowledgmentsAndDeadLettersButNotOnAPlainMessage() throws Exception {
        message("plain").acknowledge(Msmq.ACK_NACK_RECEIVE).sendTo("orders");
        Message plain = browse("orders").get(0);
        rejectNext("orders", null);

        assertThat(listed(plain)).noneMatch(name -> name.startsWith(Msmq.PREFIX));
        assertThat(plain.getIntProperty(Msmq.CLASS)).isZero();
        assertThat(plain.getStringProperty(Msmq.ADMIN_QUEUE)).isEqualTo(ACKS);
        for (Message report : List.of(only(ACKS), only(Msmq.SYSTEM_DEADLETTER))) {
            assertThat(listed(report))
                    .contains(Msmq.CLASS, Msmq.CLASS_NAME, Msmq.IN_DOUBT, Msmq.REASON, Msmq.DESTINATION_QUEUE)
                    .doesNotContain(Msmq.ACKNOWLEDGE, Msmq.ADMIN_QUEUE);
        }
    }

    private static List<String> listed(Message message) throws JMSException {
        Enumeration<?> names = message.getPropertyNames();
        return Collections.list(names).stream().map(String.class::cast).toList();
    }

    @Everywhere
    void theProvidersFieldsWorkInSelectors() throws Exception {
        Message kept = message("kept").acknowledge(ALL).sendTo("orders");
        message("purged").acknowledge(ALL).with(Msmq.LABEL, "gone").sendTo("other");
        admin().purgeQueue("other");

        assertThat(texts(browse(ACKS, "JMS_MSMQ_Class >= 32768 AND JMS_MSMQ_InDoubt = FALSE")))
                .containsExactly("purged");
        assertThat(texts(drain(ACKS, "JMS_MSMQ_ClassName = 'NACK_Q_PURGED' AND JMS_MSMQ_Label = 'gone'")))
                .containsExactly("purged");
        assertThat(drain(ACKS, "JMS_MSMQ_DestinationQueue = 'other'")).hasSize(1);
        assertThat(drain(ACKS, "JMSCorrelationID = '" + kept.getJMSMessageID() + "'"))
                .hasSize(1);
        assertThat(drain("orders", "JMS_MSMQ_Class = 0 AND JMS_MSMQ_Acknowledge = 15"))
                .hasSize(1);
    }

    @Everywhere
    void requestsDoNotCarryOverWhenAReceivedMessageIsSentOn() throws Exception {
        message("order")
                .acknowledge(Msmq.ACK_POS_ARRIVAL)
                .with(Msmq.LABEL, "label")
                .sendTo("orders");

        session().createProducer(queue("onward")).send(only("orders"));

        assertThat(drain(ACKS)).hasSize(1);
        assertThat(only("onward").getStringProperty(Msmq.LABEL)).isEqualTo("label");
    }

    @Everywhere
    void onlyAConnectorMaySetTheClassAndTheResponseFormatName() throws Exception {
        Draft draft =
                message("news").with(Msmq.CLASS, NACK_BAD_DST_Q.value()).with(Msmq.RESPONSE_FORMAT_NAME, "mainframe");
        draft.sendTo("news");
        draft.with(Msmq.CONNECTOR_TYPE, UUID.randomUUID().toString())
                .acknowledge(ALL)
                .sendTo("news");

        List<Message> received = drain("news");

        assertThat(classes(received)).containsExactly(NORMAL, NACK_BAD_DST_Q);
        assertThat(properties(received, Msmq.RESPONSE_FORMAT_NAME)).containsExactly(null, "mainframe");
        assertThat(drain(ACKS))
                .as("acknowledgments of the connector's acknowledgment")
                .isEmpty();
    }
}
