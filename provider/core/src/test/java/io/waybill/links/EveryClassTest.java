package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Brings about each message class from its real cause, and sees what the sender hears and where the dead letter lands. */
class EveryClassTest extends Fleet {
    private static final String OWN = "shop/failed";
    private static final int EVERY_ACKNOWLEDGMENT = 15;
    private static final long MINUTE = 60_000;

    private Office shop;
    private Office hq;

    /** Sends the message, and does what gives it its fate. */
    private interface Cause {
        Message bringAbout(EveryClassTest test) throws Exception;
    }

    /** {@code deadLetter} is null where there must be none. */
    private record Row(MessageClass outcome, String deadLetter, boolean inDoubt, Cause cause) {
        @Override
        public String toString() {
            return outcome.name();
        }
    }

    private static final List<Row> TABLE = List.of(
            new Row(MessageClass.NORMAL, null, false, t -> t.hq.mail("sale").commitTo("queue://shop/acks")),
            new Row(
                    MessageClass.REPORT,
                    null,
                    false,
                    t -> t.shop.mail("sale").with(Msmq.TRACE, true).commitTo(SALES)),
            new Row(MessageClass.ACK_REACH_QUEUE, null, false, t -> t.sale().commitTo(SALES)),
            new Row(MessageClass.ACK_RECEIVE, null, false, t -> t.onceThere(t.sale(), () -> t.hq.take("sales"))),
            new Row(MessageClass.NACK_BAD_DST_Q, OWN, false, t -> t.sale().commitTo("queue://hq/missing")),
            new Row(
                    MessageClass.NACK_PURGED,
                    OWN,
                    false,
                    t -> t.whileWaiting(t.sale(), () -> t.shop.admin().purgeQueue(OUTGOING_TO_HQ))),
            new Row(
                    MessageClass.NACK_REACH_QUEUE_TIMEOUT,
                    OWN,
                    true,
                    t -> t.whileWaiting(
                            t.sale().with(Msmq.TIME_TO_REACH_QUEUE, MINUTE), () -> t.shop.advance(MINUTE + 1))),
            new Row(
                    MessageClass.NACK_Q_EXCEED_QUOTA,
                    OWN,
                    false,
                    t -> t.sales("maxBytes=10").sale().commitTo(SALES)),
            new Row(MessageClass.NACK_ACCESS_DENIED, OWN, false, t -> t.sale().commitTo("queue://hq/payroll")),
            new Row(MessageClass.NACK_HOP_COUNT_EXCEEDED, OWN, false, EveryClassTest::sixteenHops),
            new Row(MessageClass.NACK_BAD_SIGNATURE, OWN, false, t -> {
                t.shop.links().createKey();
                return t.sale().with(Msmq.AUTH_LEVEL, "ALWAYS").commitTo(SALES);
            }),
            new Row(MessageClass.NACK_BAD_ENCRYPTION, OWN, false, t -> {
                t.shop.trust(t.hq);
                t.hq.links()
                        .removeKey(t.hq.links()
                                .identity()
                                .keys()
                                .keySet()
                                .iterator()
                                .next());
                return t.sale().with(Msmq.PRIV_LEVEL, "BODY_AES").commitTo(SALES);
            }),
            new Row(
                    MessageClass.NACK_COULD_NOT_ENCRYPT,
                    OWN,
                    false,
                    t -> t.sale().with(Msmq.PRIV_LEVEL, "BODY_AES").commitTo(SALES)),
            new Row(
                    MessageClass.NACK_NOT_TRANSACTIONAL_Q,
                    OWN,
                    false,
                    t -> t.sales("kind=nontransactional").sale().commitTo(SALES)),
            new Row(
                    MessageClass.NACK_NOT_TRANSACTIONAL_MSG,
                    "hq/" + Msmq.SYSTEM_DEADLETTER,
                    false,
                    t -> t.sales("kind=transactional")
                            .shop
                            .mail("sale")
                            .acknowledge(EVERY_ACKNOWLEDGMENT)
                            .with(Msmq.JOURNAL, Msmq.DEADLETTER)
                            .sendTo(SALES)),
            new Row(MessageClass.NACK_UNSUPPORTED_CRYPTO_PROVIDER, OWN, false, t -> {
                t.shop.trust(t.hq);
                return t.sale().with(Msmq.PRIV_LEVEL, "BODY_BASE").commitTo(SALES);
            }),
            new Row(
                    MessageClass.NACK_SOURCE_COMPUTER_GUID_CHANGED,
                    OWN,
                    true,
                    t -> t.whileWaiting(t.sale(), () -> t.shop.links().resetIdentity())),
            new Row(
                    MessageClass.NACK_Q_DELETED,
                    OWN,
                    false,
                    t -> t.onceThere(t.sale(), () -> t.hq.admin().deleteQueue("sales"))),
            new Row(
                    MessageClass.NACK_Q_PURGED,
                    OWN,
                    false,
                    t -> t.onceThere(t.sale(), () -> t.hq.admin().purgeQueue("sales"))),
            new Row(
                    MessageClass.NACK_RECEIVE_TIMEOUT,
                    OWN,
                    false,
                    t -> t.onceThere(t.sale().timeToLive(MINUTE), () -> t.hq.advance(MINUTE))),
            new Row(
                    MessageClass.NACK_RECEIVE_TIMEOUT_AT_SENDER,
                    OWN,
                    true,
                    t -> t.onceThere(t.sale().timeToLive(MINUTE), () -> t.shop.advance(2 * MINUTE))),
            new Row(
                    MessageClass.NACK_RECEIVE_REJECTED,
                    OWN,
                    false,
                    t -> t.onceThere(t.sale(), () -> t.hq.rejectNext("sales"))));

    static List<Row> table() {
        return TABLE;
    }

    @Test
    void theTableHasEveryClass() {
        assertThat(TABLE).extracting(Row::outcome).containsExactly(MessageClass.values());
    }

    @ParameterizedTest
    @MethodSource("table")
    void theSenderHearsOfIt(Row row) throws Exception {
        shop = office("shop", "reportQueue=acks");
        hq = office(
                "hq",
                "autoCreate=false",
                "ciphers=A256GCM",
                "user.root.password=secret",
                "user.root.roles=all",
                "role.all.send=*",
                "role.all.receive=*",
                "role.all.create=*",
                "role.all.administer=*",
                "role.shops.send=sales,missing,far\\*",
                "peer.shop.password=till",
                "peer.shop.roles=shops");
        shop.peer("hq", "url=" + hq.url(), "password=till");
        hq.queue("sales");
        shop.queue("failed");
        Message sent = row.cause.bringAbout(this);

        boolean arrivedFirst = row.outcome.isAfterArrival();
        List<Message> heard = shop.take(Office.ACKS, arrivedFirst ? 2 : 1);
        Message last = heard.get(heard.size() - 1);
        assertThat(classOf(heard.get(0))).isEqualTo(arrivedFirst ? MessageClass.ACK_REACH_QUEUE : row.outcome);
        assertThat(classOf(last)).isEqualTo(row.outcome);
        assertThat(row.outcome == MessageClass.NORMAL ? last.getJMSMessageID() : last.getJMSCorrelationID())
                .isEqualTo(sent.getJMSMessageID());
        assertThat(property(last, Msmq.IN_DOUBT)).isEqualTo(row.inDoubt);
        boolean hasBody = row.outcome == MessageClass.NORMAL
                || (row.outcome.isNegative() && !sent.propertyExists(Msmq.PRIV_LEVEL));
        assertThat(text(last)).isEqualTo(hasBody ? "sale" : null);

        Office.eventually(() ->
                assertThat(deadLetters()).isEqualTo(row.deadLetter == null ? List.of() : List.of(row.deadLetter)));
        if (row.deadLetter != null) {
            Message dead = row.deadLetter.equals(OWN) ? shop.take("failed") : hq.take(Msmq.SYSTEM_DEADLETTER);
            assertThat(dead.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
            assertThat(classOf(dead)).isEqualTo(row.outcome);
            assertThat(text(dead)).isEqualTo("sale");
            assertThat(property(dead, Msmq.IN_DOUBT)).isEqualTo(row.inDoubt);
            assertThat(property(dead, Msmq.DESTINATION_QUEUE))
                    .isEqualTo(((jakarta.jms.Queue) sent.getJMSDestination()).getQueueName());
            assertThat(shop.depth(Office.ACKS)).isZero();
        }
    }

    private Mail sale() {
        return shop.mail("sale").acknowledge(EVERY_ACKNOWLEDGMENT).deadLetterQueue("failed");
    }

    private EveryClassTest sales(String setting) throws JMSException {
        hq.admin().configureQueue("sales", QueueSettings.of(Office.pairs(setting)));
        return this;
    }

    private Message onceThere(Mail mail, Executable then) throws Exception {
        Message sent = mail.commitTo(SALES);
        shop.awaitDepth(Office.ACKS, 1);
        Assertions.assertDoesNotThrow(then);
        return sent;
    }

    private Message whileWaiting(Mail mail, Executable then) throws Exception {
        shop.admin().pauseQueue(OUTGOING_TO_HQ);
        Message sent = mail.commitTo(SALES);
        Assertions.assertDoesNotThrow(then);
        return sent;
    }

    private Message sixteenHops() throws Exception {
        Office previous = shop;
        for (int hop = 1; hop <= 16; hop++) {
            Office next = office(hop == 16 ? "far" : "relay" + hop);
            previous.dial(next);
            if (hop < 16) {
                previous.peer("far", "via=" + next.name);
            }
            if (hop > 1) {
                next.peer("shop", "via=" + previous.name);
            }
            previous = next;
        }
        return sale().commitTo("queue://far/sales");
    }
}
