package io.waybill.security.rights;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Acknowledgments and dead letters are no way round a right. */
class FateRightTest extends RightsFixture {
    private void reject(String queue) throws JMSException {
        Message message = receive(session("reader", Session.CLIENT_ACKNOWLEDGE), queue);
        Msmq.reject(message);
        message.acknowledge();
    }

    private void sendWithDeadLetterQueue(String queue) throws JMSException {
        Session sender = session("creator", Session.SESSION_TRANSACTED);
        send(sender, "open", Msmq.JOURNAL, Msmq.DEADLETTER, Msmq.DEAD_LETTER_QUEUE, queue);
    }

    @Test
    void theAdminQueueNeedsTheRightToSend() throws JMSException {
        for (int mode : new int[] {Session.AUTO_ACKNOWLEDGE, Session.SESSION_TRANSACTED}) {
            Session sender = session("sender", mode);
            send(sender, "open", Msmq.ACKNOWLEDGE, Msmq.ACK_POS_ARRIVAL, Msmq.ADMIN_QUEUE, "open.acks");
            for (String name : List.of("secret", ".\\private$\\SECRET")) {
                assertDenied(
                        () -> send(sender, "open", Msmq.ACKNOWLEDGE, Msmq.ACK_POS_ARRIVAL, Msmq.ADMIN_QUEUE, name));
            }
        }
        assertThat(List.of(depth("open"), depth("open.acks"), depth("secret"))).containsExactly(2L, 2L, 0L);
    }

    @Test
    void aRefusedMessageIsStoredNowhereThoughItAsksToBe() throws JMSException {
        Object[] requests = {
            Msmq.ACKNOWLEDGE,
            Msmq.ACK_FULL_RECEIVE,
            Msmq.ADMIN_QUEUE,
            "open.acks",
            Msmq.JOURNAL,
            Msmq.DEADLETTER | Msmq.JOURNAL_COPY
        };
        assertDenied(() -> send(session("sender"), "secret", requests));
        assertDenied(() -> send(session("sender", Session.SESSION_TRANSACTED), "secret", requests));
        assertThat(admin.listQueues()).allMatch(queue -> queue.messages() == 0);
    }

    @Test
    void anAcknowledgmentDoesNotFollowItsNameToAForbiddenQueue() throws JMSException {
        send(session("sender"), "open", Msmq.ACKNOWLEDGE, Msmq.ACK_NACK_RECEIVE, Msmq.ADMIN_QUEUE, ".\\open.acks");
        admin.deleteQueue("open.acks");
        admin.createQueue("OPEN.ACKS");

        admin.purgeQueue("open");

        assertThat(depth("OPEN.ACKS")).isZero();
        assertThat(receive(root, Msmq.SYSTEM_DEADLETTER).getBody(String.class)).isEqualTo("payload");
    }

    @Test
    void theReceiverNeedsNoRightOnTheSendersQueues() throws JMSException {
        send(root, "open", Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_RECEIVE, Msmq.ADMIN_QUEUE, "secret");
        receive(session("reader"), "open");
        assertThat(receive(root, "secret").getStringProperty(Msmq.CLASS_NAME)).isEqualTo("ACK_RECEIVE");
    }

    @Test
    void aDeadLetterGoesToTheChosenQueueIfItsSenderMayWriteThere() throws JMSException {
        sendWithDeadLetterQueue("open.acks");
        reject("open");
        assertThat(receive(root, "open.acks").getStringProperty("JMSXUserID")).isEqualTo("creator");
        assertThat(depth(Msmq.SYSTEM_DEADXACT)).isZero();
    }

    @Test
    void aDeadLetterFallsBackToTheSystemQueueIfItsSenderMayNot() throws JMSException {
        for (String name : List.of("secret", ".\\private$\\SECRET")) {
            sendWithDeadLetterQueue(name);
            admin.purgeQueue("open");

            Message dead = receive(session("auditor"), Msmq.SYSTEM_DEADXACT);
            assertThat(dead.getBody(String.class)).isEqualTo("payload");
            assertThat(dead.getStringProperty(Msmq.CLASS_NAME)).isEqualTo("NACK_Q_PURGED");
            assertThat(dead.getStringProperty("JMSXUserID")).isEqualTo("creator");
        }
        assertThat(depth("secret")).isZero();
    }

    @Test
    void aDeadLetterCreatesNoQueue() throws JMSException {
        sendWithDeadLetterQueue("open.new");
        reject("open");
        assertThat(depth(Msmq.SYSTEM_DEADXACT)).isOne();
        assertThat(listedFor("root")).doesNotContain("open.new");
    }

    @Test
    void theQueueThatAnOperatorChoseTakesAnySendersDeadLetter() throws JMSException {
        send(session("sender"), "open.poison");
        reject("open.poison");
        assertThat(receive(root, "secret").getStringProperty(Msmq.CLASS_NAME)).isEqualTo("NACK_RECEIVE_REJECTED");
    }
}
