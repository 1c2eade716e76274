package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.admin.Selection;
import io.waybill.network.Proxy;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a source keeps, and what it does when word comes, comes late, or never comes. */
class FinalWordTest extends Fleet {
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final String AWAITING = "AWAITING$;hq";

    private Office shop;
    private Office hq;

    @BeforeEach
    void startBoth() throws JMSException {
        hq = onDisk("hq");
        shop = onDisk("shop", "memoryLimit=1MiB");
        shop.queue("failed");
    }

    @Test
    void aTransactionalMessageIsJournalledOnReceiptAndAnyOtherOnLeaving() throws Exception {
        shop.dial(hq);
        shop.mail("transactional").with(Msmq.JOURNAL, Msmq.JOURNAL_COPY).commitTo(SALES);
        shop.mail("plain").with(Msmq.JOURNAL, Msmq.JOURNAL_COPY).sendTo(SALES);
        assertThat(text(shop.take(Msmq.SYSTEM_JOURNAL))).isEqualTo("plain");
        assertThat(shop.depth(AWAITING)).isEqualTo(1);
        shop.crash();
        hq.take("sales", 2);
        shop.start();

        assertThat(text(shop.take(Msmq.SYSTEM_JOURNAL))).isEqualTo("transactional");
        assertThat(shop.depth(AWAITING) + hq.depth(Msmq.SYSTEM_JOURNAL)).isZero();
    }

    @Test
    void manyKeptCopiesThatAreNotInMemoryEachMeetTheirOwnFate() throws Exception {
        shop.dial(hq);
        try (JMSContext context = shop.factory().createContext(Session.SESSION_TRANSACTED)) {
            for (int number = 0; number < 2_000; number++) {
                shop.mail(Integer.toString(number))
                        .with("odd", number % 2 == 1)
                        .deadLetterQueue("failed")
                        .sendIn(context, SALES);
            }
            context.commit();
        }
        try (JMSContext context = hq.factory().createContext(Session.SESSION_TRANSACTED)) {
            JMSConsumer even = context.createConsumer(context.createQueue("sales"), "NOT odd");
            numbers(1_000)
                    .forEach(number ->
                            assertThat(even.receive(Office.PATIENCE_MS)).isNotNull());
            context.commit();
        }
        hq.admin().purgeQueue("sales");

        shop.awaitDepth(AWAITING, 0);
        assertThat(shop.browse("failed"))
                .hasSize(1_000)
                .allMatch(dead -> property(dead, "odd").equals(true));
    }

    @Test
    void lateWordOfReceiptClearsTheDoubtAndMakesNoSecondDeadLetter() throws Exception {
        shop.dial(hq);
        shop.mail("sale")
                .acknowledge(Msmq.ACK_FULL_RECEIVE)
                .deadLetterQueue("failed")
                .with(Msmq.JOURNAL, "DEADLETTER|JOURNAL")
                .timeToLive(MINUTE)
                .commitTo(SALES);
        shop.awaitDepth(AWAITING, 1);
        shop.advance(2 * MINUTE - 1);
        assertThat(shop.depth("failed")).isZero();
        shop.advance(1);
        assertThat(classOf(shop.take(Office.ACKS))).isEqualTo(MessageClass.NACK_RECEIVE_TIMEOUT_AT_SENDER);
        shop.crash();
        shop.start();
        hq.take("sales");

        assertThat(classOf(shop.take(Office.ACKS))).isEqualTo(MessageClass.ACK_RECEIVE);
        assertResolved("failed", MessageClass.NACK_RECEIVE_TIMEOUT_AT_SENDER, "ACK_RECEIVE");
        assertThat(shop.depth(Msmq.SYSTEM_JOURNAL)).isEqualTo(1);
    }

    @Test
    void lateWordOfExpiryClearsTheDoubtToo() throws Exception {
        shop.dial(hq);
        shop.mail("sale").deadLetterQueue("failed").timeToLive(MINUTE).commitTo(SALES);
        shop.awaitDepth(AWAITING, 1);
        shop.advance(HOUR);
        hq.advance(HOUR);
        assertResolved("failed", MessageClass.NACK_RECEIVE_TIMEOUT_AT_SENDER, "NACK_RECEIVE_TIMEOUT");
    }

    @Test
    void aTimeoutWhoseConfirmationWasLostIsInDoubtUntilTheLinkReturns() throws Exception {
        Proxy proxy = dialThroughProxy(shop, hq);
        proxy.muteServer();
        shop.mail("sale")
                .acknowledge(Msmq.ACK_FULL_REACH_QUEUE)
                .with(Msmq.JOURNAL, Msmq.DEADLETTER)
                .with(Msmq.TIME_TO_REACH_QUEUE, MINUTE)
                .sendTo(SALES);
        hq.awaitDepth("sales", 1);
        shop.advance(MINUTE + 1);
        Message doubt = shop.take(Office.ACKS);
        assertThat(classOf(doubt)).isEqualTo(MessageClass.NACK_REACH_QUEUE_TIMEOUT);
        assertThat(property(doubt, Msmq.IN_DOUBT)).isEqualTo(true);

        proxy.cut();
        assertThat(classOf(shop.take(Office.ACKS))).isEqualTo(MessageClass.ACK_REACH_QUEUE);
        assertResolved(Msmq.SYSTEM_DEADLETTER, MessageClass.NACK_REACH_QUEUE_TIMEOUT, "ACK_REACH_QUEUE");
        assertThat(hq.depth("sales")).isEqualTo(1);
    }

    @Test
    void aPlainMessageThatNeverLeftTimesOutBeyondDoubt() throws Exception {
        shop.peer("hq")
                .mail("sale")
                .acknowledge(Msmq.ACK_NEG_ARRIVAL)
                .timeToLive(MINUTE)
                .sendTo(SALES);
        shop.advance(MINUTE);
        assertThat(property(shop.take(Office.ACKS), Msmq.IN_DOUBT)).isEqualTo(false);
    }

    @Test
    void wordThatOvertakesALostConfirmationStillFindsItsMessage() throws Exception {
        dialThroughProxy(shop, hq).muteServer();
        shop.mail("sale").deadLetterQueue("failed").commitTo(SALES);
        hq.rejectNext("sales");
        shop.crash();
        hq.crash();
        hq.start();
        shop.start();

        assertThat(classOf(shop.take("failed"))).isEqualTo(MessageClass.NACK_RECEIVE_REJECTED);
        assertThat(shop.depth(AWAITING) + hq.depth("sales")).isZero();
    }

    private void assertResolved(String queue, MessageClass first, String later) throws JMSException {
        Office.eventually(() -> assertThat(shop.browse(queue)).singleElement().satisfies(dead -> {
            assertThat(classOf(dead)).isEqualTo(first);
            assertThat(property(dead, Msmq.IN_DOUBT)).isEqualTo(false);
            assertThat((String) property(dead, Msmq.REASON)).contains(later + ".");
        }));
        assertThat(deadLetters()).containsExactly("shop/" + queue);
        assertThat(shop.depth(AWAITING)).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {HOUR, -HOUR})
    void clocksAnHourApartChangeNoFate(long aheadMs) throws Exception {
        hq.advance(aheadMs);
        shop.peer("hq");
        for (String sale : List.of("taken", "left")) {
            shop.mail(sale)
                    .acknowledge(Msmq.ACK_FULL_RECEIVE)
                    .deadLetterQueue("failed")
                    .with(Msmq.TIME_TO_REACH_QUEUE, 2 * MINUTE)
                    .timeToLive(10 * MINUTE)
                    .delay(3 * MINUTE)
                    .commitTo(SALES);
        }
        shop.advance(MINUTE);
        shop.dial(hq);
        hq.awaitDepth("sales", 2);
        hq.advance(2 * MINUTE - 1);
        assertThat(hq.browse("sales")).isEmpty();
        hq.advance(1);
        assertThat(text(hq.take("sales"))).isEqualTo("taken");
        hq.advance(7 * MINUTE - 1);
        assertThat(hq.depth("sales")).isEqualTo(1);
        hq.advance(1);

        assertThat(shop.take(Office.ACKS, 2))
                .extracting(Fleet::classOf)
                .containsExactly(MessageClass.ACK_RECEIVE, MessageClass.NACK_RECEIVE_TIMEOUT);
        assertThat(text(shop.take("failed"))).isEqualTo("left");
    }

    @Test
    void aReplayedDeadLetterLeavesAgainWithItsRequests() throws Exception {
        shop.peer("hq")
                .mail("sale")
                .acknowledge(Msmq.ACK_POS_RECEIVE)
                .deadLetterQueue("failed")
                .commitTo(SALES);
        shop.links().resetIdentity();
        shop.awaitDepth("failed", 1);
        shop.dial(hq);
        assertThat(shop.admin().replay(Selection.of("failed").withInDoubt(true)).messages())
                .isEqualTo(1);

        assertThat(text(hq.take("sales"))).isEqualTo("sale");
        assertThat(classOf(shop.take(Office.ACKS))).isEqualTo(MessageClass.ACK_RECEIVE);
    }
}
