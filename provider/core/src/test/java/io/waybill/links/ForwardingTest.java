package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.admin.PeerInfo;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.XAJMSContext;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForwardingTest extends Fleet {

    @Test
    void aSendReturnsWhileThePeerIsDownAndArrivesAfterBothHaveCrashed() throws Exception {
        Office hq = onDisk("hq");
        Office shop = onDisk("shop").dial(hq);
        hq.crash();
        shop.mail("persistent").sendTo(SALES);
        shop.mail("transactional").nonPersistent().commitTo(SALES);
        shop.mail("express").nonPersistent().sendTo(SALES);
        shop.awaitDepth(OUTGOING_TO_HQ, 3);
        assertThat(shop.browse(OUTGOING_TO_HQ)).hasSize(3);
        shop.crash();
        shop.start();
        hq.start();

        assertThat(hq.take("sales", 2)).extracting(Fleet::text).containsExactly("persistent", "transactional");
        shop.awaitDepth(OUTGOING_TO_HQ, 0);
        assertThat(hq.depth("sales")).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "queue://HQ/sales",
                "hq\\SALES",
                "hq\\private$\\sales",
                "FormatName:DIRECT=OS:hq\\private$\\sales",
                "DIRECT=TCP:127.0.0.1\\private$\\sales"
            })
    void eachFormOfANameReachesThePeer(String name) throws Exception {
        Office hq = office("hq");
        hq.queue("sales");
        Office shop = office("shop").dial(hq);
        shop.mail("sale").sendTo(name);

        Message sale = hq.take("sales");
        assertThat(property(sale, Msmq.SOURCE_MACHINE))
                .isEqualTo(shop.links().identity().guid().toString());
        assertThat(Collections.list((Enumeration<?>) sale.getPropertyNames()).toString())
                .contains(Msmq.SOURCE_MACHINE, Msmq.AUTHENTICATED)
                .doesNotContain(Msmq.CLASS);
    }

    @Test
    void aQueueManagerWithNoRouteIsNeverDialled() {
        assertThatThrownBy(() -> office("shop").mail("sale").sendTo("DIRECT=TCP:127.0.0.1\\private$\\sales"))
                .hasMessageContaining("no peer or route");
    }

    @Test
    void aListReachesShopsThatOnlyDialInAndEachCopyIsAcknowledged() throws Exception {
        Office hq = office("hq");
        List<Office> shops = List.of(office("shop1").dial(hq), office("shop2").dial(hq));
        hq.peer("offline");
        hq.links()
                .setList(
                        "prices",
                        List.of("queue://offline/prices", "queue://shop1/prices", "shop2\\prices", "archive"));
        hq.mail("tea 3").acknowledge(Msmq.ACK_POS_ARRIVAL).sendTo("DL=Prices");

        shops.forEach(shop -> assertThat(text(shop.take("prices"))).isEqualTo("tea 3"));
        List<Message> heard = hq.take(Office.ACKS, 3);
        assertThat(heard)
                .extracting(ack -> ((jakarta.jms.Queue) ack.getJMSReplyTo()).getQueueName())
                .containsExactlyInAnyOrder("queue://shop1/prices", "shop2\\prices", "archive");
        assertThat(heard)
                .allMatch(ack -> property(ack, Msmq.RESPONSE_FORMAT_NAME).equals("DL=Prices"));
        assertThat(hq.depth("OUTGOING$;offline")).isEqualTo(1);
    }

    @Test
    void aReplyFindsATemporaryQueueThroughARelay() throws Exception {
        Office shop = office("shop");
        Office hq = office("hq");
        relay(shop, office("relay"), hq);
        try (JMSContext asking = shop.factory().createContext();
                JMSContext answering = hq.factory().createContext()) {
            TemporaryQueue replies = asking.createTemporaryQueue();
            asking.createProducer()
                    .setJMSReplyTo(replies)
                    .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
                    .send(asking.createQueue(SALES), "stock?");
            answering.createProducer().send(hq.take("sales").getJMSReplyTo(), "seven");
            assertThat(asking.createConsumer(replies).receiveBody(String.class, Office.PATIENCE_MS))
                    .isEqualTo("seven");
        }
    }

    @Test
    void aTransactionFarLargerThanTheWindowArrivesAtOnceThroughARelay() throws Exception {
        Office shop = onDisk("shop", "memoryLimit=2MiB");
        Office hq = onDisk("hq", "memoryLimit=2MiB");
        relay(shop, onDisk("relay", "memoryLimit=2MiB"), hq);
        List<String> sales = numbers(3_000).stream()
                .map(number -> number + " ".repeat(1_000))
                .toList();
        try (JMSContext context = shop.factory().createContext(Session.SESSION_TRANSACTED)) {
            for (String sale : sales) {
                shop.mail(sale).sendIn(context, SALES);
            }
            context.commit();
        }
        Set<Long> depths = new HashSet<>();
        Office.eventually(() -> {
            depths.add(hq.depth("sales"));
            assertThat(depths).contains((long) sales.size());
        });
        assertThat(depths).isSubsetOf(0L, (long) sales.size());
        assertThat(hq.take("sales", sales.size()).stream().map(Fleet::text).toList())
                .isEqualTo(sales);
        shop.awaitDepth("AWAITING$;hq", 0);
    }

    @Test
    void aLargeBodyCrossesInPiecesAndOneTooLargeIsRefusedAlone() throws Exception {
        Office hq = onDisk("hq", "maxMessageSize=4MiB");
        Office shop = onDisk("shop").dial(hq);
        String large = "0123456789".repeat(300_000);
        shop.mail(large + large).acknowledge(Msmq.ACK_NEG_ARRIVAL).sendTo(SALES);
        shop.mail(large).nonPersistent().commitTo(SALES);

        assertThat(text(hq.take("sales")).equals(large)).isTrue();
        assertThat(classOf(shop.take(Office.ACKS))).isEqualTo(MessageClass.NACK_Q_EXCEED_QUOTA);
        assertThat(deadLetters()).containsExactly("shop/" + Msmq.SYSTEM_DEADLETTER);
    }

    @Test
    void aPreparedSendLeavesOnlyWhenItCommitsAfterACrash() throws Exception {
        Office hq = office("hq");
        Office shop = onDisk("shop").dial(hq);
        Xid xid = new Branch(1);
        XAJMSContext context = shop.factory().createXAContext();
        context.getXAResource().start(xid, XAResource.TMNOFLAGS);
        shop.mail("sale").nonPersistent().sendIn(context, SALES);
        context.getXAResource().end(xid, XAResource.TMSUCCESS);
        context.getXAResource().prepare(xid);
        shop.crash();
        shop.start();
        shop.mail("later").sendTo(SALES);
        assertThat(text(hq.take("sales"))).isEqualTo("later");

        shop.factory().createXAContext().getXAResource().commit(xid, false);
        assertThat(text(hq.take("sales"))).isEqualTo("sale");
    }

    private record Branch(int number) implements Xid {
        @Override
        public int getFormatId() {
            return number;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return new byte[] {1};
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }

    @Test
    void anOutgoingQueueHasAQuotaAndCanBePausedButNotConsumedOrSentTo() throws Exception {
        Office hq = office("hq");
        Office shop = office("shop", "queue.OUTGOING$;hq.maxMessages=1").dial(hq);
        shop.admin().pauseQueue(OUTGOING_TO_HQ);
        shop.awaitLink("hq", PeerInfo.State.UP);
        shop.mail("first").sendTo(SALES);
        assertThatThrownBy(() -> shop.mail("second").sendTo(SALES)).hasMessageContaining("is full");
        assertThatThrownBy(() -> shop.mail("second").sendTo(OUTGOING_TO_HQ)).hasMessageContaining("cannot be sent to");
        assertThatThrownBy(() -> shop.take(OUTGOING_TO_HQ)).hasMessageContaining("not consumed from");
        assertThatThrownBy(() -> shop.admin().deleteQueue(OUTGOING_TO_HQ))
                .hasMessageContaining("remove the peer first");
        assertThat(hq.depth("sales")).isZero();

        shop.admin().resumeQueue(OUTGOING_TO_HQ);
        assertThat(text(hq.take("sales"))).isEqualTo("first");
    }

    @Test
    void aPeerThatIsOutOfDiskRefusesForNowAndStillSends() throws Exception {
        Office hq = onDisk("hq");
        hq.peer("shop").mail("prices").sendTo("queue://shop/prices");
        hq.close();
        hq.start("diskReserve=1000000GiB");
        Office shop = office("shop").dial(hq);
        shop.mail("sale").acknowledge(Msmq.ACK_FULL_REACH_QUEUE).sendTo(SALES);
        Office.eventually(() -> assertThat(shop.about("hq").lastError()).contains("takes no messages for now"));
        assertThat(text(shop.take("prices"))).isEqualTo("prices");

        hq.close();
        hq.start("diskReserve=0");
        assertThat(classOf(shop.take(Office.ACKS))).isEqualTo(MessageClass.ACK_REACH_QUEUE);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void aRelayKeepsWhatPassesItsQuotaAsDeadLettersUntilItsDiskReserveHoldsThePeerBack() throws Exception {
        Office region = onDisk("region", "queue.OUTGOING$;hq.maxMessages=1").peer("hq");
        Office shop = office("shop").dial(region).peer("hq", "via=region");
        shop.mail("queued").sendTo(SALES);
        shop.mail("over the quota").sendTo(SALES);
        region.awaitDepth(Msmq.SYSTEM_DEADLETTER, 1);
        shop.awaitDepth("OUTGOING$;region", 0);

        region.close();
        region.start("diskReserve=1000000GiB");
        shop.mail("held back").sendTo(SALES);
        Office.eventually(() -> assertThat(shop.about("region").lastError()).contains("takes no messages for now"));
        assertThat(region.depth(OUTGOING_TO_HQ)).isOne();
        assertThat(region.depth(Msmq.SYSTEM_DEADLETTER)).isOne();
        assertThat(shop.depth("OUTGOING$;region")).isOne();

        region.close();
        region.start("diskReserve=0");
        assertThat(region.take(Msmq.SYSTEM_DEADLETTER, 2))
                .allMatch(dead -> classOf(dead) == MessageClass.NACK_Q_EXCEED_QUOTA)
                .map(Fleet::text)
                .containsExactly("over the quota", "held back");
    }

    /** Each acknowledgment repeats the whole list. */
    @Test
    void aBacklogOfAcknowledgmentsForALongListGetsBack() throws Exception {
        Office hq = office("hq");
        Office shop = office("shop").dial(hq);
        shop.admin().pauseQueue(OUTGOING_TO_HQ);
        String list = numbers(400).stream()
                .map(number -> "queue://shop/prices of the department " + number)
                .collect(Collectors.joining(","));
        hq.mail("kettle 20").acknowledge(Msmq.ACK_POS_ARRIVAL).sendTo(list);
        shop.awaitDepth(OUTGOING_TO_HQ, 400);
        shop.admin().resumeQueue(OUTGOING_TO_HQ);

        hq.awaitDepth(Office.ACKS, 400);
    }

    @Test
    void aStalledPeerDelaysNoOther() throws Exception {
        Office hq = onDisk("hq", "memoryLimit=4MiB");
        Office quick = office("quick").dial(hq);
        dialThroughProxy(office("stalled"), hq).fallSilent();
        for (String number : numbers(100)) {
            hq.mail(number + " ".repeat(100_000)).sendTo("queue://stalled/prices,queue://quick/prices");
        }
        assertThat(quick.take("prices", 100).stream()
                        .map(price -> text(price).strip())
                        .toList())
                .isEqualTo(numbers(100));
        assertThat(hq.about("stalled").state()).isEqualTo(PeerInfo.State.UP);
        assertThat(hq.depth("OUTGOING$;stalled")).isEqualTo(100);
    }

    @Test
    void twoPeersThatDialEachOtherSettleOnOneLink() throws Exception {
        Office hq = office("hq");
        Office shop = office("shop").peer("hq", "url=" + hq.url());
        hq.peer("shop", "url=" + shop.url());
        for (String number : numbers(50)) {
            shop.mail(number).sendTo(SALES);
        }
        assertThat(hq.take("sales", 50).stream().map(Fleet::text).toList()).isEqualTo(numbers(50));
    }

    @Test
    void aTracedMessageIsReportedAtEachEndOfEachHop() throws Exception {
        Office shop = office("shop", "reportQueue=reports");
        relay(shop, office("relay"), office("hq"));
        String id = shop.mail("sale").with(Msmq.TRACE, true).sendTo(SALES).getJMSMessageID();

        List<Message> reports = shop.take("reports", 4);
        assertThat(reports).extracting(Message::getJMSCorrelationID).containsOnly(id);
        assertThat(reports)
                .extracting(report -> property(report, Msmq.DESTINATION_QUEUE))
                .containsOnly(SALES);
        assertThat(reports)
                .extracting(report -> Stream.of(
                                Msmq.REPORT_HOP_COUNT,
                                Msmq.REPORT_EVENT,
                                Msmq.REPORT_QUEUE_MANAGER,
                                Msmq.REPORT_NEXT_HOP)
                        .map(name -> String.valueOf(property(report, name)))
                        .collect(Collectors.joining(" ")))
                .containsExactlyInAnyOrder(
                        "1 left shop relay", "1 entered relay hq", "2 left relay hq", "2 entered hq null");
    }

    @Test
    void aHopWithNoRouteAndACircleOfRoutesAreBothReported() throws Exception {
        Office first = office("first");
        Office second = office("second").dial(first).peer("*", "via=first");
        Office shop = office("shop").dial(first).peer("*", "via=first");
        shop.mail("sale").acknowledge(Msmq.ACK_NEG_ARRIVAL).sendTo(SALES);
        assertThat(classOf(shop.take(Office.ACKS))).isEqualTo(MessageClass.NACK_BAD_DST_Q);

        first.peer("hq", "via=" + second.name);
        shop.mail("sale").acknowledge(Msmq.ACK_NEG_ARRIVAL).sendTo(SALES);
        assertThat(classOf(shop.take(Office.ACKS))).isEqualTo(MessageClass.NACK_HOP_COUNT_EXCEEDED);
    }
}
