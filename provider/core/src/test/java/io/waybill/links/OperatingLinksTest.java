package io.waybill.links;

import static io.waybill.admin.ProgressListener.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.admin.DeadLetterGroup;
import io.waybill.admin.Selection;
import io.waybill.admin.Sighting;
import io.waybill.admin.Stall;
import jakarta.jms.JMSException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OperatingLinksTest extends Fleet {
    private static final Selection DEAD = Selection.of(Msmq.SYSTEM_DEADXACT);
    private static final long MINUTE = 60_000;

    private static Mail sale(Office shop, String text) {
        return shop.mail(text).with(Msmq.JOURNAL, Msmq.DEADLETTER);
    }

    private static Stall stall(Office shop, String queue) throws JMSException {
        return shop.admin().queueDetail(queue).status().stall();
    }

    @Test
    void aMessageIsTrackedOnItsWayAndAStuckLinkSaysWhy() throws Exception {
        Office shop = office("shop");
        Office hq = onDisk("hq").peer("shop");
        hq.close();
        shop.peer("hq");
        String id = sale(shop, "tea").commitTo(SALES).getJMSMessageID();

        assertThat(shop.admin().track(id).sightings())
                .extracting("queue", "state")
                .containsExactly(tuple(OUTGOING_TO_HQ, Sighting.State.OUTGOING));
        assertThat(stall(shop, OUTGOING_TO_HQ))
                .isEqualTo(new Stall(Stall.Cause.LINK_DOWN, "The link to 'hq' is down. It has not dialled in."));

        hq.start("diskReserve=1000000000GiB");
        shop.dial(hq);
        Office.eventually(() -> assertThat(stall(shop, OUTGOING_TO_HQ))
                .extracting(Stall::explanation)
                .asString()
                .contains("takes no messages for now"));

        hq.close();
        hq.start("diskReserve=0");
        shop.awaitDepth(OUTGOING_TO_HQ, 0);
        assertThat(shop.admin().track(id).sightings()).map(Sighting::state).containsExactly(Sighting.State.HANDED_ON);
        assertThat(shop.admin().queueStatuses()).allMatch(queue -> queue.stall() == null);
        assertThat(hq.admin().track(id).sightings())
                .extracting("queue", "state")
                .containsExactly(tuple("sales", Sighting.State.WAITING));
    }

    @Test
    void anOutgoingMessageCanBeDiscardedButNotMovedAndItsDeadLetterReplaysOverTheLink() throws Exception {
        Office shop = office("shop");
        Office hq = office("hq");
        shop.dial(hq).queue("parked");
        shop.admin().pauseQueue(OUTGOING_TO_HQ);
        sale(shop, "first").with("n", 1).commitTo(SALES);
        sale(shop, "second").commitTo(SALES);

        assertThatThrownBy(() -> shop.admin().move(Selection.of(OUTGOING_TO_HQ), "parked", NONE))
                .hasMessageContaining("discarded but not moved");
        shop.admin().discard(Selection.of(OUTGOING_TO_HQ).where("n = 1"), NONE);
        assertThat(shop.admin().deadLetters())
                .map(DeadLetterGroup::messageClass)
                .containsExactly(MessageClass.NACK_PURGED);
        shop.admin().replay(DEAD);
        shop.admin().resumeQueue(OUTGOING_TO_HQ);

        assertThat(hq.take("sales", 2))
                .map(message -> text(message) + " " + classOf(message))
                .containsExactly("second NORMAL", "first NORMAL");
        shop.awaitDepth("AWAITING$;hq", 0);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void aDeadLetterThatTurnsOutToHaveBeenReceivedIsNotReplayed() throws Exception {
        Office shop = office("shop");
        Office hq = office("hq");
        shop.dial(hq);
        sale(shop, "received").timeToLive(MINUTE).commitTo(SALES);
        sale(shop, "rejected").timeToLive(MINUTE).commitTo(SALES);
        shop.awaitDepth("AWAITING$;hq", 2);
        shop.advance(3 * MINUTE);
        assertThat(shop.admin().replay(DEAD).messages()).isZero();

        hq.take("sales");
        hq.rejectNext("sales");
        Office.eventually(
                () -> assertThat(shop.admin().deadLetters()).hasSize(2).noneMatch(DeadLetterGroup::inDoubt));

        assertThat(shop.admin().replay(DEAD).left())
                .isEqualTo(Map.of("Word came later that it got through, so a replay would duplicate it.", 1L));
        assertThat(text(hq.take("sales"))).isEqualTo("rejected");
    }
}
