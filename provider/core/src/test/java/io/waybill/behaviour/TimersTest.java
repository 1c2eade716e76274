package io.waybill.behaviour;

import static io.waybill.MessageClass.ACK_REACH_QUEUE;
import static io.waybill.MessageClass.ACK_RECEIVE;
import static io.waybill.MessageClass.NACK_Q_PURGED;
import static io.waybill.MessageClass.NACK_RECEIVE_TIMEOUT;
import static io.waybill.behaviour.Draft.ACKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.XASession;
import java.util.List;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Time to live and delivery delay. */
class TimersTest extends Behaviour {
    private Draft watched(String text) {
        return message(text).acknowledge(Msmq.ACK_FULL_RECEIVE).journal(Msmq.DEADLETTER);
    }

    @Everywhere
    void timeToLiveEndsWithNoConsumerAndIsNotInDoubt() throws Exception {
        watched("order").timeToLive(10_000).commitTo("orders");
        advance(9_999);
        assertThat(depth("orders")).isOne();

        advance(1);

        assertThat(depth("orders")).isZero();
        Message ack = only(ACKS);
        assertThat(classOf(ack)).isEqualTo(NACK_RECEIVE_TIMEOUT);
        assertThat(ack.getBooleanProperty(Msmq.IN_DOUBT)).isFalse();
        assertThat(classOf(only(Msmq.SYSTEM_DEADXACT))).isEqualTo(NACK_RECEIVE_TIMEOUT);
    }

    @Everywhere
    void aTimerFiresByItself() throws Exception {
        MessageConsumer acks = session().createConsumer(queue(ACKS));
        watched("order").timeToLive(3_600_000).sendTo("orders");

        jumpClock(3_600_000);

        assertThat(classOf(next(acks))).isEqualTo(NACK_RECEIVE_TIMEOUT);
    }

    @Everywhere
    void aTimerFiresAtAnyDepth() throws Exception {
        start("memoryLimit=1MiB");
        send("orders", numbers(3_000));
        watched("deep").timeToLive(1_000).sendTo("orders");
        send("orders", numbers(100));

        advance(1_000);

        assertThat(text(only(ACKS))).isEqualTo("deep");
        assertThat(text(only(Msmq.SYSTEM_DEADLETTER))).isEqualTo("deep");
        assertThat(depth("orders")).isEqualTo(3_100);
    }

    @Everywhere(restarts = true)
    void timeThatPassedWhileStoppedCountsAtStartUp() throws Exception {
        watched("brief").timeToLive(1_000).sendTo("orders");
        watched("longer").timeToLive(60_000).sendTo("orders");
        message("delayed").delay(2_000).sendTo("later");
        crash();

        jumpClock(30_000);

        MessageConsumer acks = session().createConsumer(queue(ACKS));
        assertThat(text(next(acks))).isEqualTo("brief");
        assertThat(text(next(session().createConsumer(queue("later"))))).isEqualTo("delayed");
        stop();
        advance(30_000);
        assertThat(texts(drain(ACKS))).containsExactly("longer");
        assertThat(texts(drain(Msmq.SYSTEM_DEADLETTER))).containsExactly("brief", "longer");
    }

    @Everywhere
    void aMessageInAnApplicationsHandsExpiresOnlyIfItIsGivenBack() throws Exception {
        watched("kept").timeToLive(60_000).sendTo("orders");
        watched("given back").timeToLive(60_000).sendTo("orders");
        Session keeping = transacted();
        Session undoing = transacted();
        next(keeping.createConsumer(queue("orders")));
        next(undoing.createConsumer(queue("orders")));
        advance(60_000);
        assertThat(drain(ACKS)).isEmpty();

        keeping.commit();
        undoing.rollback();

        assertThat(classes(drain(ACKS))).containsExactly(ACK_RECEIVE, NACK_RECEIVE_TIMEOUT);
        assertThat(text(only(Msmq.SYSTEM_DEADLETTER))).isEqualTo("given back");
    }

    @Everywhere
    void aMessageThatIsOnlyPrefetchedExpiresOnTime() throws Exception {
        send("orders", "first", "second");
        MessageConsumer consumer = session().createConsumer(queue("orders"));
        next(consumer);
        watched("prefetched").timeToLive(60_000).sendTo("orders");
        next(consumer);

        advance(60_000);

        assertThat(classOf(only(ACKS))).isEqualTo(NACK_RECEIVE_TIMEOUT);
        assertThat(consumer.receiveNoWait()).isNull();
    }

    @Everywhere(restarts = true)
    void aMessageInAPreparedBranchIsNeitherExpiredNorPurgedUntilItIsGivenBack() throws Exception {
        watched("committed").timeToLive(60_000).sendTo("orders");
        watched("rolled back").sendTo("orders");
        XASession session = xaSession();
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        for (Xid xid : List.of(xid(1), xid(2))) {
            session.getXAResource().start(xid, XAResource.TMNOFLAGS);
            next(consumer);
            session.getXAResource().end(xid, XAResource.TMSUCCESS);
            session.getXAResource().prepare(xid);
        }
        crash();
        advance(60_000);
        assertThat(admin().purgeQueue("orders")).isZero();
        crash();
        assertThat(drain(ACKS)).isEmpty();

        xaSession().getXAResource().commit(xid(1), false);
        xaSession().getXAResource().rollback(xid(2));

        assertThat(classes(drain(ACKS))).containsExactly(ACK_RECEIVE, NACK_Q_PURGED);
        assertThat(depth("orders")).isZero();
    }

    @Everywhere
    void aDelayedMessageHasArrivedButIsHiddenUntilItsTime() throws Exception {
        message("later").delay(2_000).acknowledge(Msmq.ACK_POS_ARRIVAL).sendTo("orders");
        message("sooner").delay(1_000).nonPersistent().sendTo("orders");
        message("now").sendTo("orders");
        assertThat(classOf(only(ACKS))).isEqualTo(ACK_REACH_QUEUE);
        assertThat(texts(browse("orders"))).containsExactly("now");
        advance(1_999);
        assertThat(texts(drain("orders"))).containsExactly("now", "sooner");

        advance(1);

        Message later = only("orders");
        assertThat(later.getJMSDeliveryTime()).isEqualTo(later.getJMSTimestamp() + 2_000);
        assertThat(drain(ACKS)).isEmpty();
    }

    @Everywhere
    void aDelayedMessageCanExpireOrBePurgedBeforeItsTime() throws Exception {
        watched("expired").delay(5_000).timeToLive(1_000).sendTo("orders");
        watched("purged").delay(5_000).sendTo("orders");

        advance(1_000);
        assertThat(admin().purgeQueue("orders")).isOne();
        advance(5_000);

        assertThat(classes(drain(ACKS))).containsExactly(NACK_RECEIVE_TIMEOUT, NACK_Q_PURGED);
        assertThat(depth("orders")).isZero();
    }

    @Everywhere
    void timersRunFromTheSendOnTheQueueManagersClockWhateverTheClientsSays() throws Exception {
        for (long skewMs : List.of(3_600_000L, -7_200_000L)) {
            advance(skewMs);
            Session session = transacted();
            message("order").delay(2_000).timeToLive(10_000).sendIn(session, "orders");
            advance(1_999);
            session.commit();
            assertThat(browse("orders")).isEmpty();
            advance(1);
            assertThat(text(next(session.createConsumer(queue("orders"))))).isEqualTo("order");
            session.close();
            advance(7_999);
            assertThat(depth("orders")).isOne();
            advance(1);
            assertThat(depth("orders")).isZero();
        }
    }

    @Everywhere
    void theLongestTimeToLiveAndDelayDoNotOverflow() throws Exception {
        message("for ever").timeToLive(Long.MAX_VALUE).sendTo("orders");
        message("never").delay(Long.MAX_VALUE).sendTo("orders");
        advance(1_000);

        Message received = only("orders");

        assertThat(text(received)).isEqualTo("for ever");
        assertThat(received.getJMSExpiration()).isGreaterThan(received.getJMSTimestamp());
    }
}
