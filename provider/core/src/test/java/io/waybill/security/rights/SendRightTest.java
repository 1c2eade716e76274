package io.waybill.security.rights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

class SendRightTest extends RightsFixture {
    private static final String GUID = "0b1f6c1e-58a3-4b53-9c53-6f0a4f1f2d11";

    @Test
    void connectingNeedsThePasswordOfThatUser() {
        assertDenied(() -> anonymous().createConnection());
        assertDenied(() -> anonymous().admin());
        assertDenied(() -> anonymous().createConnection("root", "sender's password"));
        assertDenied(() -> anonymous().createXAConnection("stranger", "stranger's password"));
    }

    @Test
    void noOtherRightStandsInForSending() throws JMSException {
        for (String user : List.of("nobody", "reader", "keeper")) {
            Session session = session(user);
            assertDenied(() -> session.createProducer(session.createQueue("open")));
            assertDenied(() -> send(session, "open"));
            assertDenied(() -> send(session, session.createTopic("open")));
        }
        send(session("sender"), "open");
        assertThat(depth("open")).isOne();
    }

    @Test
    void aTransactedOrNonPersistentSendIsRefusedAtOnce() throws JMSException {
        for (int mode : new int[] {Session.SESSION_TRANSACTED, Session.DUPS_OK_ACKNOWLEDGE}) {
            Session session = session("sender", mode);
            MessageProducer producer = session.createProducer(null);
            producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
            for (int i = 0; i < 3; i++) {
                producer.send(session.createQueue("open"), session.createMessage());
                assertDenied(() -> producer.send(session.createQueue("secret"), session.createMessage()));
            }
        }
        assertThat(depth("secret")).isZero();
    }

    @Test
    void aLargeMessageIsRefusedLikeASmallOne() throws JMSException {
        Session session = session("sender");
        Message large = session.createTextMessage("x".repeat(3 << 20));
        assertDenied(() -> session.createProducer(null).send(session.createQueue("secret"), large));
        assertThat(depth("secret")).isZero();
    }

    @Test
    void theRightIsCheckedOnTheQueueHoweverItsNameIsSpelt() throws JMSException {
        Session session = session("sender");
        for (String name : List.of(".\\secret", ".\\private$\\SECRET", "FormatName:DIRECT=OS:.\\private$\\secret")) {
            assertDenied(() -> send(session, name));
        }
        admin.createQueue("OPENLY");
        assertDenied(() -> send(session, ".\\openly"));
        send(session, ".\\private$\\OPEN");
        assertThat(depth("open")).isOne();
    }

    @Test
    void aRefusalDoesNotGiveAwayTheNameOfAQueue() throws JMSException {
        Session session = session("sender");
        for (String name : List.of(".\\SECRET", "SECRET;JOURNAL")) {
            assertThatThrownBy(() -> send(session, name))
                    .hasMessageContaining("SECRET")
                    .hasMessageNotContaining("secret");
        }
        admin.createQueue("Secret");
        assertThatThrownBy(() -> send(session, ".\\SECRET")).hasMessageNotContaining("secret");
    }

    @Test
    void oneForbiddenDestinationStopsTheSendToAll() throws JMSException {
        Session session = session("sender");
        for (String names : List.of("open,secret", "secret,open", "DL=mixed", "open.acks,DL=mixed")) {
            assertDenied(() -> send(session, names));
        }
        send(session, "DL=harmless");
        assertThat(List.of(depth("open"), depth("open.acks"), depth("secret"))).containsExactly(1L, 1L, 0L);
    }

    @Test
    void oneForbiddenDestinationStopsTheCreationOfTheOthers() throws JMSException {
        Session session = session("creator");
        assertDenied(() -> send(session, "open.sent,secret"));
        assertDenied(() -> session.createProducer(session.createQueue("open.named,secret")));
        assertThat(listedFor("root")).doesNotContain("open.sent", "open.named");
    }

    @Test
    void aRefusalDoesNotTellWhetherTheQueueExists() throws JMSException {
        Session session = session("sender");
        assertDenied(() -> send(session, "absent"));
        assertDenied(() -> browse(session, "absent"));
        assertDenied(() -> browse(session, "absent;JOURNAL"));
        assertDenied(() -> admin("keeper").queue("absent"));
        assertDenied(() -> admin("keeper").purgeQueue("absent"));
        assertDenied(() -> admin("creator").createQueue("secret"));
    }

    @Test
    void firstUseCreatesAQueueOnlyWithTheRightToCreate() throws JMSException {
        Session worker = session("worker");
        assertDenied(() -> send(worker, "open.new"));
        assertDenied(() -> worker.createConsumer(worker.createQueue("open.new")));
        assertDenied(() -> browse(worker, "open.new"));
        assertDenied(() -> send(worker, "open", Msmq.ACKNOWLEDGE, 1, Msmq.ADMIN_QUEUE, "open.new"));
        assertThat(listedFor("root")).doesNotContain("open.new");

        send(session("creator"), "open.new");
        assertThat(depth("open.new")).isOne();
    }

    @Test
    void nobodySendsToASystemQueueOrAJournal() throws JMSException {
        for (String name : List.of(Msmq.SYSTEM_DEADLETTER, Msmq.SYSTEM_DEADXACT, Msmq.SYSTEM_JOURNAL, "open;JOURNAL")) {
            assertThatThrownBy(() -> send(root, name)).isInstanceOf(JMSException.class);
            assertThatThrownBy(() -> send(root, "open", Msmq.ACKNOWLEDGE, 1, Msmq.ADMIN_QUEUE, name))
                    .isInstanceOf(JMSException.class);
            assertThat(depth(name)).isZero();
        }
    }

    @Test
    void onlyAConnectorChoosesTheClass() throws JMSException {
        Object[] forged = {Msmq.CONNECTOR_TYPE, GUID, Msmq.CLASS, MessageClass.ACK_RECEIVE.value()};
        assertDenied(() -> send(session("sender"), "open", forged));
        send(session("sender"), "open", Msmq.CLASS, MessageClass.ACK_RECEIVE.value());
        send(session("bridge"), "open", forged);

        assertThat(receive(root, "open").getStringProperty(Msmq.CLASS_NAME)).isEqualTo("NORMAL");
        assertThat(receive(root, "open").getStringProperty(Msmq.CLASS_NAME)).isEqualTo("ACK_RECEIVE");
        assertThat(depth("open")).isZero();
    }

    @Test
    void theConnectorRightIsNeededOnTopicsAndTemporaryQueuesToo() throws JMSException {
        Object[] forged = {Msmq.CONNECTOR_TYPE, GUID, Msmq.CLASS, MessageClass.ACK_RECEIVE.value()};
        Session sender = session("sender");
        assertDenied(() -> send(sender, sender.createTopic("open"), forged));
        assertDenied(() -> send(sender, root.createTemporaryQueue(), forged));
    }

    @Test
    void theUserIdIsTheServersWordWhateverTheSenderWrites() throws JMSException {
        send(session("sender"), "open", "JMSXUserID", "root");

        assertThat(root.createConsumer(root.createQueue("open"), "JMSXUserID = 'root'")
                        .receiveNoWait())
                .isNull();
        Session worker = session("worker");
        Message received = receive(worker.createConsumer(worker.createQueue("open"), "JMSXUserID = 'sender'"));
        assertThat(received.getStringProperty("JMSXUserID")).isEqualTo("sender");

        worker.createProducer(worker.createQueue("open.acks")).send(received);
        assertThat(receive(root, "open.acks").getStringProperty("JMSXUserID")).isEqualTo("worker");
    }
}
