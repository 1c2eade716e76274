package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.Comparator;

class CostlySelectorsTest extends Behaviour {
    private static final int BACKLOG = 600;

    // So long that the backlog is too much to try at once, yet decided by its first term.
    private static final String EVERY_HUNDREDTH = "n / 100 * 100 = n AND (TRUE" + " OR n < 0".repeat(25_000) + ")";

    @Everywhere
    void aCostlyBrowserSeesItsMessagesInOrder() throws Exception {
        fill();
        assertThat(texts(browse("q", EVERY_HUNDREDTH))).containsExactly("0", "100", "200", "300", "400", "500");
        assertThat(texts(drain("q"))).isEqualTo(numbers(BACKLOG));
    }

    @Everywhere
    void aCostlyConsumerTakesItsMessagesAndLeavesTheRestInOrder() throws Exception {
        MessageConsumer last = started(factory("prefetch=0").createConnection())
                .createSession()
                .createConsumer(queue("q"), "n = 599");
        fill();
        assertThat(texts(drain("q", EVERY_HUNDREDTH))).containsExactly("0", "100", "200", "300", "400", "500");
        assertThat(text(next(last))).isEqualTo("599");
        assertThat(properties(drain("q"), "n")).hasSize(BACKLOG - 7).isSortedAccordingTo(Comparator.comparing(n ->
                (Integer) n));
    }

    @Everywhere
    void messagesThatACostlySelectorPassedOverStillExpire() throws Exception {
        fill();
        assertThat(browse("q", EVERY_HUNDREDTH)).hasSize(6);
        advance(60_001);
        eventually(() -> assertThat(depth("q")).isZero());
    }

    private void fill() throws Exception {
        try (Session session = transacted()) {
            for (int n = 0; n < BACKLOG; n++) {
                Draft draft = message(Integer.toString(n)).with("n", n).timeToLive(60_000);
                (n % 3 == 0 ? draft.nonPersistent() : draft).sendIn(session, "q");
            }
            session.commit();
        }
    }
}
