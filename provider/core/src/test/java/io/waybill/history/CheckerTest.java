package io.waybill.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import io.waybill.history.Violation.Rule;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckerTest {
    private static final String QUEUE = "orders";
    private static final int BODY = 77;

    private long nowMs;
    private final History history = new History(() -> nowMs);
    private final Reader reader = history.read(QUEUE);

    private static Mail mail(int id) {
        return Mail.plain(id, "producer", QUEUE, BODY);
    }

    private Unit send(Mail mail) {
        return history.begin(false).send(mail);
    }

    private Sighting see(int id, int deliveryCount) {
        return reader.saw(Item.message(id, QUEUE), deliveryCount, BODY);
    }

    private void receive(int id, int deliveryCount) {
        history.begin(false).consume(see(id, deliveryCount)).confirm();
    }

    private void hear(Item.Kind kind, int id, MessageClass news) {
        Sighting sighting = history.read("news").saw(new Item(kind, id, QUEUE, news), 1, BODY);
        history.begin(false).consume(sighting).confirm();
    }

    private List<Rule> broken() {
        return Checker.violations(history).stream().map(Violation::rule).toList();
    }

    @Test
    void anUnknownOutcomeMayGoEitherWay() {
        send(mail(1));
        send(mail(2));
        history.begin(false).consume(see(2, 1));
        history.begin(false).consume(see(2, 2));
        assertThat(broken()).isEmpty();
    }

    @Test
    void aConfirmedMessageMustTurnUp() {
        send(mail(1)).confirm();
        history.stopped();
        assertThat(broken()).containsExactly(Rule.LOST);
    }

    @Test
    void aNonPersistentMessageMayVanishOnlyInAStop() {
        send(new Mail(
                        1,
                        null,
                        Mail.Route.LOCAL,
                        List.of(QUEUE),
                        false,
                        Msmq.ACK_FULL_RECEIVE,
                        Mail.UNSET,
                        Deadlines.NONE,
                        BODY))
                .confirm();
        assertThat(broken()).containsExactly(Rule.LOST);
        history.stopped();
        assertThat(broken()).isEmpty();
    }

    @Test
    void whatWasRefusedOrNeverSentMustNotTurnUp() {
        send(mail(1)).refuse();
        receive(1, 1);
        receive(2, 1);
        assertThat(broken()).containsExactly(Rule.APPEARED, Rule.APPEARED);
    }

    @Test
    void aPurgeExcusesOnlyEarlierMessagesAndLeavesNone() {
        send(mail(1)).confirm();
        history.purge(QUEUE).end();
        assertThat(broken()).isEmpty();
        history.read(QUEUE).saw(Item.message(1, QUEUE), 1, BODY);
        send(mail(2)).confirm();
        assertThat(broken()).containsExactly(Rule.APPEARED, Rule.LOST);
    }

    @Test
    void aConfirmedReceiveMustNotComeBack() {
        send(mail(1)).confirm();
        receive(1, 1);
        receive(1, 2);
        assertThat(broken()).containsExactly(Rule.CAME_BACK);
    }

    @Test
    void aRepeatMustBeFlagged() {
        send(mail(1)).confirm();
        see(1, 1);
        receive(1, 1);
        assertThat(broken()).contains(Rule.UNFLAGGED);
    }

    @Test
    void aCountMustNotFall() {
        send(mail(1)).confirm();
        see(1, 2);
        receive(1, 1);
        assertThat(broken()).containsExactly(Rule.UNFLAGGED);
    }

    @Test
    void aConfirmedReceiveMustNotComeBackWithALowerCount() {
        send(mail(1)).confirm();
        receive(1, 2);
        history.read(QUEUE).saw(Item.message(1, QUEUE), 1, BODY);
        assertThat(broken()).contains(Rule.CAME_BACK, Rule.UNFLAGGED);
    }

    @Test
    void onlyAConsumerThatWasCutOffMayBeHandedAnOldDeliveryLate() {
        send(mail(1)).confirm();
        Reader older = history.read(QUEUE);
        receive(1, 2);
        older.saw(Item.message(1, QUEUE), 1, BODY);
        assertThat(broken()).isEmpty();
        older.close();
        assertThat(broken()).contains(Rule.CAME_BACK, Rule.UNFLAGGED);
    }

    @Test
    void aTimeoutMustWaitForItsOwnTimer() {
        Deadlines deadlines = new Deadlines(100, 10);
        for (int id = 1; id <= 2; id++) {
            send(new Mail(
                            id,
                            null,
                            Mail.Route.LOCAL,
                            List.of(QUEUE),
                            true,
                            Msmq.ACK_NONE,
                            Msmq.DEADLETTER,
                            deadlines,
                            BODY))
                    .confirm();
        }
        nowMs = 99;
        hear(Item.Kind.DEAD_LETTER, 1, MessageClass.NACK_RECEIVE_TIMEOUT);
        nowMs = 100;
        hear(Item.Kind.DEAD_LETTER, 2, MessageClass.NACK_RECEIVE_TIMEOUT);
        assertThat(broken()).containsExactly(Rule.EARLY);
    }

    @Test
    void aMessageIsNotPoisonBeforeItCanHaveReachedTheLimit() {
        history.declare(QUEUE, QueueSettings.DEFAULTS.withMaxDeliveries(3));
        send(mail(1)).confirm();
        see(1, 1);
        hear(Item.Kind.DEAD_LETTER, 1, MessageClass.NACK_RECEIVE_REJECTED);
        assertThat(broken()).containsExactly(Rule.FATE);
        history.declare(QUEUE, QueueSettings.DEFAULTS.withMaxDeliveries(2));
        assertThat(broken()).isEmpty();
    }

    @Test
    void theBodyMustBeWhatWasSent() {
        send(Mail.plain(1, "producer", QUEUE, BODY + 1)).confirm();
        receive(1, 1);
        assertThat(broken()).containsExactly(Rule.WRONG_BYTES);
    }

    @Test
    void aTransactionOfUnknownOutcomeMustStillBeWhole() {
        send(mail(1)).confirm();
        history.begin(true).consume(see(1, 1)).send(mail(2));
        assertThat(broken()).containsExactly(Rule.TORN);
        receive(2, 1);
        assertThat(broken()).isEmpty();
        receive(1, 2);
        assertThat(broken()).containsExactly(Rule.TORN);
    }

    @Test
    void orderHoldsUnlessConsumersCompete() {
        send(mail(1)).confirm();
        send(mail(2)).confirm();
        receive(2, 1);
        receive(1, 1);
        assertThat(broken()).containsExactly(Rule.ORDER);
        history.read(QUEUE);
        assertThat(broken()).isEmpty();
    }

    @Test
    void theNewsMustMatchTheFateExactly() {
        send(mail(1).asking(Msmq.ACK_FULL_RECEIVE, Msmq.DEADLETTER)).confirm();
        history.begin(false).reject(see(1, 1)).confirm();
        hear(Item.Kind.ACKNOWLEDGMENT, 1, MessageClass.NACK_RECEIVE_REJECTED);
        assertThat(broken()).containsExactly(Rule.FATE);
        hear(Item.Kind.DEAD_LETTER, 1, MessageClass.NACK_RECEIVE_REJECTED);
        assertThat(broken()).isEmpty();
        hear(Item.Kind.ACKNOWLEDGMENT, 1, MessageClass.ACK_RECEIVE);
        assertThat(broken()).containsExactly(Rule.FATE);
    }

    @Test
    void anAcknowledgmentMustNotComeTwice() {
        send(mail(1).asking(Msmq.ACK_POS_RECEIVE, Mail.UNSET)).confirm();
        receive(1, 1);
        hear(Item.Kind.ACKNOWLEDGMENT, 1, MessageClass.ACK_RECEIVE);
        hear(Item.Kind.ACKNOWLEDGMENT, 1, MessageClass.ACK_RECEIVE);
        assertThat(broken()).contains(Rule.CAME_BACK);
    }

    @Test
    void aTimeoutOnTheWayMayBeFollowedByTheRealFateButNotByASecondDeadLetter() {
        Mail mail = new Mail(
                1,
                null,
                Mail.Route.REMOTE,
                List.of(QUEUE),
                true,
                Msmq.ACK_FULL_RECEIVE,
                Msmq.DEADLETTER,
                new Deadlines(0, 0),
                BODY);
        history.begin(true).send(mail).confirm();
        hear(Item.Kind.ACKNOWLEDGMENT, 1, MessageClass.NACK_REACH_QUEUE_TIMEOUT);
        hear(Item.Kind.DEAD_LETTER, 1, MessageClass.NACK_REACH_QUEUE_TIMEOUT);
        history.begin(false).reject(see(1, 1)).confirm();
        assertThat(broken()).containsExactly(Rule.FATE);
        hear(Item.Kind.ACKNOWLEDGMENT, 1, MessageClass.NACK_RECEIVE_REJECTED);
        assertThat(broken()).isEmpty();
        hear(Item.Kind.DEAD_LETTER, 1, MessageClass.NACK_RECEIVE_REJECTED);
        assertThat(broken()).containsExactly(Rule.FATE);
    }
}
