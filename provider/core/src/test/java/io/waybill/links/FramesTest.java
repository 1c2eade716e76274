package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.protocol.LinkFrame;
import jakarta.jms.JMSContext;
import jakarta.jms.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a queue manager must say on a link, where the other end's queues would not show it. */
class FramesTest extends Fleet {
    @Test
    void anAcknowledgmentThatATransactionCausesDoesNotSplitIt() throws Exception {
        Office shop = office("shop").peer("hq");
        try (JMSContext till = shop.factory().createContext(Session.SESSION_TRANSACTED)) {
            for (String sale : numbers(2)) {
                shop.mail(sale)
                        .acknowledge(Msmq.ACK_POS_ARRIVAL)
                        .with(Msmq.ADMIN_QUEUE, "queue://hq/acks")
                        .sendIn(till, SALES + ",receipts");
            }
            till.commit();
        }
        try (ScriptedPeer hq = new ScriptedPeer("hq", shop)) {
            List<LinkFrame.Consignment> sent = hq.next(LinkFrame.Batch.class).messages();
            long group = sent.get(0).transit().group();

            assertThat(sent).extracting(LinkFrame.Consignment::transactional).startsWith(true, false, true);
            assertThat(group).isNotZero();
            assertThat(sent.subList(0, 3)).allMatch(message -> message.transit().group() == group);
        }
    }

    /** Until it hears that, the peer writes its objections again with each batch that it sends. */
    @Test
    void aSenderWithNothingMoreToSendStillSaysThatItHasActedOnObjections() throws Exception {
        Office shop = office("shop").peer("hq");
        shop.mail("sale").sendTo(SALES);
        try (ScriptedPeer hq = new ScriptedPeer("hq", shop)) {
            long sequence = hq.next(LinkFrame.Batch.class).messages().get(0).sequence();
            hq.say(new LinkFrame.Confirm(
                    sequence,
                    List.of(new LinkFrame.Objection(sequence, MessageClass.NACK_ACCESS_DENIED, "No.")),
                    1 << 20));

            assertThat(hq.next(LinkFrame.Batch.class).settled()).isEqualTo(sequence);
            assertThat(shop.depth(Msmq.SYSTEM_DEADLETTER)).isEqualTo(1);
        }
    }
}
