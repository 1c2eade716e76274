package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.QueueRequestor;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import java.util.List;

/** Temporary queues and topics. */
class TemporaryDestinationsTest extends Behaviour {
    @Everywhere
    void aReplyComesBackThroughATemporaryQueueWithAutoCreationOff() throws Exception {
        start("autoCreate=false&queue.requests.kind=any");
        Session server = connect().createSession();
        server.createConsumer(queue("requests"))
                .setMessageListener(listener(request ->
                        message("re " + text(request)).nonPersistent().sendIn(server, request.getJMSReplyTo())));
        QueueRequestor requestor =
                new QueueRequestor((QueueSession) session(Session.AUTO_ACKNOWLEDGE), queue("requests"));

        for (String number : numbers(5)) {
            assertThat(text(requestor.request(session().createTextMessage(number))))
                    .isEqualTo("re " + number);
        }
        requestor.close();
    }

    @Everywhere
    void anyConnectionMaySendButOnlyItsOwnMayConsume() throws Exception {
        Session stranger = connect().createSession();
        for (Destination temporary :
                List.of(session().createTemporaryQueue(), session().createTemporaryTopic())) {
            MessageConsumer consumer = transacted().createConsumer(temporary);

            message("hello").sendIn(stranger, temporary);

            assertThat(text(next(consumer))).isEqualTo("hello");
            refused("MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION", () -> stranger.createConsumer(temporary));
        }
    }

    @Everywhere
    void itCannotBeDeletedWhileItHasAConsumer() throws Exception {
        TemporaryQueue queue = session().createTemporaryQueue();
        TemporaryTopic topic = session().createTemporaryTopic();
        List<MessageConsumer> consumers =
                List.of(session().createConsumer(queue), session().createConsumer(topic));
        refused("ILLEGAL_STATE", queue::delete);
        refused("ILLEGAL_STATE", topic::delete);

        for (MessageConsumer consumer : consumers) {
            consumer.close();
        }
        queue.delete();
        topic.delete();

        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> message("late").sendIn(session(), queue));
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> message("late").sendIn(session(), topic));
    }

    @Everywhere
    void itEndsWithItsConnectionAndSendersHearOfThat() throws Exception {
        Connection owner = connect();
        TemporaryQueue queue = owner.createSession().createTemporaryQueue();
        message("watched").acknowledge(Msmq.ACK_NACK_RECEIVE).sendIn(session(), queue);
        message("persistent").sendIn(session(), queue);
        Draft express = message("express").nonPersistent();
        express.sendIn(session(), queue);

        owner.close();

        eventually(() -> assertThat(classes(browse(Draft.ACKS))).containsExactly(MessageClass.NACK_Q_DELETED));
        assertThat(refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> express.sendIn(session(), queue)))
                .isInstanceOf(InvalidDestinationException.class)
                .hasMessageContaining("temporary");
        assertNoDeadLetters();
    }

    @Everywhere(restarts = true)
    void itDoesNotSurviveARestartAndIsNeverCreatedByUse() throws Exception {
        TemporaryQueue queue = session().createTemporaryQueue();
        message("persistent").sendIn(session(), queue);

        crash();

        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> message("late").sendIn(session(), queue));
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> session().createConsumer(queue));
    }

    @Everywhere
    void aWildcardDoesNotOverhearATemporaryTopic() throws Exception {
        MessageConsumer everything = session().createConsumer(topic("#"));

        message("private").sendIn(session(), session().createTemporaryTopic());

        assertThat(drain(everything)).isEmpty();
    }
}
