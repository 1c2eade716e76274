package io.waybill.behaviour;

import static io.waybill.behaviour.Draft.ACKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueInfo;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.Message;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.Topic;
import java.util.List;
import java.util.Map;

/** Path names, several destinations at once, and names that belong to other brokers. */
class NamesTest extends Behaviour {
    private static final String ILLEGAL = "MQ_ERROR_ILLEGAL_QUEUE_PATHNAME";

    @Everywhere
    void everyLocalPathNameMeansTheSameQueue() throws Exception {
        start("name=hq");
        List<String> forms = List.of(
                "orders",
                ".\\orders",
                ".\\private$\\orders",
                ".\\PRIVATE$\\Orders",
                "queue://hq/orders",
                "hq\\orders",
                "HQ\\private$\\ORDERS",
                "DIRECT=OS:hq\\private$\\orders",
                "FormatName:direct=os:.\\private$\\orders");

        for (String form : forms) {
            message(form).sendTo(form);
            assertThat(text(only(form))).isEqualTo(form);
        }

        assertThat(admin().listQueues())
                .extracting(QueueInfo::name)
                .containsExactly(Msmq.SYSTEM_DEADLETTER, Msmq.SYSTEM_DEADXACT, Msmq.SYSTEM_JOURNAL, "orders");
    }

    @Everywhere
    void aQueueManagerThatIsNotConfiguredIsAnErrorThatNamesIt() throws Exception {
        for (String name : List.of(
                "queue://far/orders",
                "far\\orders",
                "DIRECT=OS:far\\private$\\orders",
                "DIRECT=TCP:far\\private$\\orders")) {
            assertThat(refused(
                            "MQ_ERROR_MACHINE_NOT_FOUND", () -> message("order").sendTo(name)))
                    .isInstanceOf(InvalidDestinationException.class)
                    .hasMessageContaining("'far'");
        }
    }

    @Everywhere
    void plainNamesAreCaseSensitiveAndAPathNameThatMatchesTwoNamesBoth() throws Exception {
        send("orders", "lower");
        send("Orders", "upper");

        assertThat(refused(ILLEGAL, () -> message("which").sendTo(".\\orders")))
                .hasMessageContainingAll("'orders'", "'Orders'");
        assertThat(text(only("orders"))).isEqualTo("lower");
        assertThat(text(only("Orders"))).isEqualTo("upper");
    }

    @Everywhere(restarts = true)
    void plainNamesMayHoldSpacesDotsSlashesAndAnyScript() throws Exception {
        List<String> names = List.of(
                "new orders", "eu.orders", "/jms/queue/../orders", "заказы", "注文📦", "java:/jms/q", "n".repeat(255));
        for (String name : names) {
            send(name, name);
        }
        stop();

        for (String name : names) {
            assertThat(text(only(name))).isEqualTo(name);
        }
    }

    @Everywhere
    void reservedCharactersAndOverlongOrEmptyNamesAreRefused() throws Exception {
        for (String name : List.of("", " ", "a;b", "a?b", "a\nb", ".\\a\\b", "\\a", "n".repeat(256))) {
            assertThat(refused(ILLEGAL, () -> session().createProducer(queue(name)))
                            .getMessage())
                    .doesNotContain("\n");
            refused(ILLEGAL, () -> session().createProducer(topic(name)));
            refused(ILLEGAL, () -> session().createConsumer(topic(name)));
            refused(ILLEGAL, () -> admin().createQueue(name));
        }
    }

    @Everywhere
    void noQueueMayHaveANameWhoseJournalWouldBeTheSystemsASubscriptionOrTemporary() throws Exception {
        for (String name : List.of("SYSTEM$", ".\\system$", "SUBSCRIPTION$", "SUBSCRIBERS$", "TEMPORARY$")) {
            assertThat(refused(ILLEGAL, () -> admin().createQueue(name))).hasMessageContaining("reserved");
            refused(ILLEGAL, () -> session().createProducer(queue(name)));
        }

        send("SYSTEM$.orders", "order");
        assertThat(text(only("SYSTEM$.orders"))).isEqualTo("order");
    }

    @Everywhere
    void copiesForSeveralDestinationsShareOneIdAndAreAcknowledgedOneByOne() throws Exception {
        start("list.shops=b,.\\c");
        String written = "a, DL=shops,.\\private$\\a";
        Message sent = message("order").acknowledge(Msmq.ACK_FULL_RECEIVE).sendTo(written);

        assertThat(only("a").getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
        assertThat(only("b").getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
        rejectNext("c", null);

        List<Message> acks = drain(ACKS);
        assertThat(classes(acks))
                .containsExactly(
                        MessageClass.ACK_RECEIVE, MessageClass.ACK_RECEIVE, MessageClass.NACK_RECEIVE_REJECTED);
        assertThat(acks).map(Message::getJMSReplyTo).containsExactly(queue("a"), queue("b"), queue("c"));
        assertThat(acks).map(Message::getJMSCorrelationID).containsOnly(sent.getJMSMessageID());
        assertThat(properties(acks, Msmq.RESPONSE_FORMAT_NAME)).containsOnly(written);
        assertThat(only(Msmq.SYSTEM_DEADLETTER).getStringProperty(Msmq.DESTINATION_QUEUE))
                .isEqualTo("c");
    }

    @Everywhere
    void oneFullDestinationFailsTheWholeSendUnlessTheSenderAskedForNacks() throws Exception {
        start("queue.full.maxMessages=1");
        send("full", "occupant");

        refused("MQ_ERROR_INSUFFICIENT_RESOURCES", () -> message("thrown").sendTo("a,full,b"));
        message("reported").acknowledge(Msmq.ACK_FULL_REACH_QUEUE).sendTo("a,full,b");

        assertThat(text(only("a"))).isEqualTo("reported");
        assertThat(text(only("b"))).isEqualTo("reported");
        assertThat(classes(drain(ACKS)))
                .containsExactly(
                        MessageClass.ACK_REACH_QUEUE, MessageClass.NACK_Q_EXCEED_QUOTA, MessageClass.ACK_REACH_QUEUE);
    }

    @Everywhere(restarts = true)
    void aRefusedSendCreatesNoQueue() throws Exception {
        start("queue.full.maxMessages=1");
        send("full", "occupant");
        send("empty", "received");
        drain("empty");
        List<QueueInfo> before = admin().listQueues();

        String code = "MQ_ERROR_INSUFFICIENT_RESOURCES";
        refused(code, () -> message("plain").sendTo("a,empty,full,b"));
        refused(code, () -> message("transacted").commitTo("c,full"));
        refused(
                code,
                () -> message("receipted").acknowledge(Msmq.ACK_POS_RECEIVE).sendTo("full"));

        assertThat(admin().listQueues()).isEqualTo(before);
        crash();
        assertThat(admin().listQueues()).isEqualTo(before);
    }

    @Everywhere
    void listsAreForSendingOnlyAndAnUnknownOneIsAnError() throws Exception {
        start("list.shops=a,b");

        for (String name : List.of("a,b", "DL=shops")) {
            refused("MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION", () -> session().createConsumer(queue(name)));
            refused("MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION", () -> browse(name));
        }
        assertThat(refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> message("order").sendTo("DL=depots")))
                .hasMessageContaining("depots");
        refused(ILLEGAL, () -> message("order").sendTo("a,,b"));
        assertThat(drain("a")).isEmpty();
    }

    @Everywhere
    void anotherBrokersNameFailsWithTheWayToDoItHere() throws Exception {
        Map<String, String> advice = Map.of(
                "orders?consumer.prefetchSize=1", "connection URL",
                "Consumer.A.VirtualTopic.T", "createSharedDurableConsumer",
                "prices::audit", "createSharedDurableConsumer",
                "ActiveMQ.DLQ", Msmq.SYSTEM_DEADLETTER,
                "orders.>", "topics only",
                "topic://prices", "createTopic");

        advice.forEach((name, way) -> assertThat(
                        refused(ILLEGAL, () -> session().createConsumer(queue(name))))
                .hasMessageContaining(way));
        refused(ILLEGAL, () -> session().createConsumer(topic("ActiveMQ.Advisory.Connection")));
        admin().createQueue("ActiveMQ.DLQ");
        assertThat(drain("ActiveMQ.DLQ"))
                .as("a queue that an operator made by that name")
                .isEmpty();
    }

    @Everywhere
    void anotherBrokersPropertyFailsWithTheWayToDoItHere() {
        assertThat(refused(
                        "MQ_ERROR_ILLEGAL_PROPID",
                        () -> message("later")
                                .with("AMQ_SCHEDULED_DELAY", 1_000L)
                                .sendTo("orders")))
                .hasMessageContaining("setDeliveryDelay");
    }

    @Everywhere
    void destinationsCompareByKindAndNameAndAPlainQueueIsNotTemporary() throws Exception {
        Destination queue = queue("prices");

        assertThat(queue)
                .isEqualTo(transacted().createQueue("prices"))
                .hasSameHashCodeAs(queue("prices"))
                .isNotEqualTo(topic("prices"))
                .isNotInstanceOfAny(TemporaryQueue.class, Topic.class);
        assertThat(queue.toString())
                .isEqualTo(queue("prices").toString())
                .isNotEqualTo(topic("prices").toString());
    }
}
