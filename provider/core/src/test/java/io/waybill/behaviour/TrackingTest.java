package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import io.waybill.admin.MessagePage;
import io.waybill.admin.Sighting;
import io.waybill.admin.Sighting.Kind;
import io.waybill.admin.Sighting.State;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

class TrackingTest extends Behaviour {
    private Sighting sighting(Message sent) throws JMSException {
        List<Sighting> sightings = admin().track(sent.getJMSMessageID()).sightings();
        assertThat(sightings).hasSize(1);
        return sightings.get(0);
    }

    @Everywhere
    void aMessageIsFoundWhereverItWaits() throws Exception {
        admin().createQueue("orders", QueueSettings.DEFAULTS.withImmediateDeliveries(1));
        Message sent = message("a").delay(1_000).sendTo("orders");
        assertThat(sighting(sent).state()).isEqualTo(State.DELAYED);
        advance(1_000);
        assertThat(sighting(sent).state()).isEqualTo(State.WAITING);

        Session session = connect("till-7").createSession(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        next(consumer);
        assertThat(sighting(sent)).extracting("state", "consumer.clientId").containsExactly(State.HELD, "till-7");
        session.rollback();
        assertThat(sighting(sent)).extracting("state", "deliveries").containsExactly(State.BACKING_OFF, 1);

        advance(1_000);
        next(consumer);
        session.commit();
        assertThat(admin().track(sent.getJMSMessageID()).sightings()).isEmpty();
    }

    @Everywhere
    void eitherIdLeadsToTheAcknowledgmentsDeadLetterAndJournalCopyInOrder() throws Exception {
        Message sent = message("a")
                .correlationId("o'rder-7")
                .acknowledge(15)
                .journal(Msmq.DEADLETTER | Msmq.JOURNAL_COPY)
                .sendTo("orders");
        message("another").acknowledge(15).sendTo("orders");
        advance(1_000);
        rejectNext("orders", "Out of tea.");

        String id = sent.getJMSMessageID();
        for (String spelt : List.of(id, " " + id.substring(3).toUpperCase(Locale.ROOT) + "\r\n", "o'rder-7")) {
            assertThat(admin().track(spelt).sightings())
                    .extracting("queue", "kind", "messageClass")
                    .containsExactly(
                            tuple(Msmq.SYSTEM_JOURNAL, Kind.JOURNAL_COPY, MessageClass.NORMAL),
                            tuple(Draft.ACKS, Kind.ACKNOWLEDGMENT, MessageClass.ACK_REACH_QUEUE),
                            tuple(Msmq.SYSTEM_DEADLETTER, Kind.DEAD_LETTER, MessageClass.NACK_RECEIVE_REJECTED),
                            tuple(Draft.ACKS, Kind.ACKNOWLEDGMENT, MessageClass.NACK_RECEIVE_REJECTED));
        }
    }

    @Everywhere
    void pagesShowEachMessageOnceWhetherHeldInMemoryOrStored() throws Exception {
        start("memoryLimit=1MiB");
        message("delayed").delay(60_000).sendTo("orders");
        send("orders", numbers(2_500));
        next(transacted().createConsumer(queue("orders")));

        List<MessagePage.Item> items = new ArrayList<>();
        for (long position = 0; position >= 0; ) {
            MessagePage page = admin().browse("orders", null, position, 700);
            assertThat(page.items()).hasSizeLessThanOrEqualTo(700);
            items.addAll(page.items());
            position = page.next();
        }

        assertThat(items)
                .map(item -> text(item.message()))
                .containsExactlyElementsOf(Stream.concat(numbers(2_500).stream(), Stream.of("delayed"))
                        .toList());
        assertThat(items.get(0).sighting().state()).isEqualTo(State.HELD);
        assertThat(items.get(2_500).sighting().state()).isEqualTo(State.DELAYED);
    }

    @Everywhere
    void aPageLeavesOutALargeBodyAndRefusesWhatMakesNoSense() throws Exception {
        message("x".repeat(3 << 20)).with("size", "large").sendTo("orders");
        message("small").sendTo("orders");

        MessagePage page = admin().browse("orders", "size = 'large'", 0, 10);
        assertThat(page.next()).isEqualTo(-1);
        assertThat(page.items())
                .map(item -> item.bodyOmitted() + " " + property(item.message(), "size"))
                .containsExactly("true large");

        refused("BAD_SELECTOR", () -> admin().browse("orders", "size =", 0, 10));
        refused("MQ_ERROR_INVALID_PARAMETER", () -> admin().browse("orders", null, 0, 0));
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> admin().browse("missing", null, 0, 10));
    }
}
