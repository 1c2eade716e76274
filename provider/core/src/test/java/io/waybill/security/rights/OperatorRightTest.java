package io.waybill.security.rights;

import static io.waybill.admin.ProgressListener.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.admin.Selection;
import io.waybill.admin.Sighting;
import io.waybill.admin.Tally;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperatorRightTest extends RightsFixture {
    @Test
    void eachOperationNeedsTheRightOnItsQueue() throws JMSException {
        send(root, "secret");
        Admin keeper = admin("keeper");

        assertDenied(() -> keeper.queueDetail("secret"));
        assertDenied(() -> keeper.pauseQueue("secret"));
        assertDenied(() -> keeper.dropConsumer("secret", 1));
        assertDenied(() -> keeper.deadLetters("secret", NONE));
        assertDenied(() -> keeper.discard(Selection.of("secret").withDryRun(true), NONE));
        assertDenied(() -> keeper.move(Selection.of("secret"), "open", NONE));
        assertDenied(keeper::statistics);
        assertDenied(keeper::auditLog);
        assertThat(keeper.queueStatuses())
                .isNotEmpty()
                .allMatch(queue -> queue.name().startsWith("open"));
        assertThat(admin.auditLog()).isEmpty();
    }

    @Test
    void contentsTakeTheRightToReceiveAndHoldersTheRightToAdminister() throws JMSException {
        send(root, "open");
        receive(session("root", Session.CLIENT_ACKNOWLEDGE), "open");

        assertDenied(() -> admin("keeper").browse("open", null, 0, 1));
        assertDenied(() -> admin("keeper").move(Selection.of("open"), "open.acks", NONE));
        assertThat(admin("reader")
                        .browse("open", null, 0, 1)
                        .items()
                        .get(0)
                        .sighting()
                        .consumer())
                .isNull();
        assertThat(admin.browse("open", null, 0, 1)
                        .items()
                        .get(0)
                        .sighting()
                        .consumer()
                        .user())
                .isEqualTo("root");
    }

    @Test
    void aSelectorIsNoWayToReadPropertiesWithoutTheRightToReceive() throws JMSException {
        send(root, "open", "pin", "1234");
        Admin keeper = admin("keeper");
        Selection dryRun = Selection.of("open").withDryRun(true);

        assertDenied(() -> keeper.discard(dryRun.where("pin LIKE '1%'"), NONE));
        assertDenied(() -> keeper.replay(dryRun.where("JMSPriority = 4 AND NOT (JMS_MSMQ_Label = '')")));
        String shownByTracking = "JMSMessageID <> 'ID:' AND JMS_MSMQ_DestinationQueue = 'open'";
        assertThat(keeper.discard(dryRun.where(shownByTracking), NONE).messages())
                .isOne();
        assertThat(admin.discard(dryRun.where("pin LIKE '1%'"), NONE).messages())
                .isOne();
    }

    @Test
    void trackingFindsOnlyWhatTheUserAdministers() throws JMSException {
        send(root, "open,secret");
        String id = admin.browse("open", null, 0, 1).items().get(0).sighting().messageId();

        assertThat(admin.track(id).sightings()).hasSize(2);
        assertThat(admin("keeper").track(id).sightings()).map(Sighting::queue).containsExactly("open");
    }

    @Test
    void aReplayReachesOnlyTheQueuesThatTheUserMayWriteTo() throws JMSException {
        Session session = session("root", Session.SESSION_TRANSACTED);
        send(session, "open,secret", Msmq.JOURNAL, Msmq.DEADLETTER, Msmq.DEAD_LETTER_QUEUE, "open.acks");
        admin.purgeQueue("open");
        admin.purgeQueue("secret");

        Tally tally = admin("keeper").replay(Selection.of("open.acks"));

        assertThat(tally.left().keySet()).singleElement().asString().contains("lacks the right 'send' on 'secret'");
        assertThat(List.of(depth("open"), depth("secret"))).containsExactly(1L, 0L);
        assertThat(admin.auditLog())
                .last()
                .extracting("user", "action", "messages")
                .containsExactly("keeper", "replay 'open.acks'", 1L);
    }
}
