package io.waybill.selector;

import static io.waybill.selector.SelectorTest.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.message.Envelope;
import java.util.Collections;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The deadline is loose for a busy machine: a matcher that backtracks would need years for these inputs. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SelectorLimitsTest {
    private static final Envelope LONG_PROPERTY =
            Sample.with("s", "a".repeat(1_000_000)).envelope();

    @ParameterizedTest
    @ValueSource(strings = {"(", "NOT ", "-", "-("})
    void deepNestingIsRefused(String opening) {
        assertRefused(opening.repeat(5_000) + "a", "nest at most 100 deep");
    }

    @Test
    void theDeepestSelectorFitsHalfTheUsualStack() throws Exception {
        String text = "FALSE OR TRUE AND TRUE = (".repeat(Parser.MAX_DEPTH) + "TRUE" + ")".repeat(Parser.MAX_DEPTH);
        FutureTask<Boolean> result = new FutureTask<>(() -> Selector.parse(text).matches(LONG_PROPERTY, 1));
        new Thread(null, result, "small-stack", 512 * 1024).start();
        assertThat(result.get()).isTrue();
    }

    @Test
    void longChainsAreNotDeep() {
        Envelope message = Sample.with("n", 9_999, "s", "9999").envelope();
        assertThat(Selector.parse(tenThousand("n = %d", " OR ")).matches(message, 1))
                .isTrue();
        assertThat(Selector.parse(tenThousand("n >= %d", " AND ")).matches(message, 1))
                .isTrue();
        assertThat(Selector.parse(tenThousand("%d", " + ") + " = n * 5000").matches(message, 1))
                .isTrue();
        assertThat(Selector.parse("s IN (" + tenThousand("'%d'", ",") + ")").matches(message, 1))
                .isTrue();
    }

    @Test
    void theLengthLimitIsExact() {
        String longest = "s = '" + "a".repeat(Parser.MAX_LENGTH - 6) + "'";
        assertThat(Selector.parse(longest).matches(LONG_PROPERTY, 1)).isFalse();
        assertRefused(longest + " ", "at most 262144 characters");
    }

    @Test
    void aHugeNumberIsRefused() {
        assertRefused("a = " + "9".repeat(250_000), "is not a number");
        assertRefused("a = 1" + "_".repeat(250_000), "is not a number");
    }

    @Test
    void likeDoesNotBacktrack() {
        assertThat(Selector.parse("s LIKE '" + "%a".repeat(2_000) + "%b%'").matches(LONG_PROPERTY, 1))
                .isFalse();
        assertThat(Selector.parse("s LIKE '%" + "a_".repeat(2_000) + "b%'").matches(LONG_PROPERTY, 1))
                .isFalse();
        assertThat(Selector.parse("s LIKE '%" + "a".repeat(250_000) + "'").matches(LONG_PROPERTY, 1))
                .isTrue();
        assertThat(Selector.parse("s LIKE '" + "%".repeat(250_000) + "b%'").matches(LONG_PROPERTY, 1))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s LIKE '%b%'", "s <> s"})
    void searchesThroughTextAreLimited(String search) {
        String most = String.join(" OR ", Collections.nCopies(Parser.MAX_PASSES, search));
        assertThat(Selector.parse(most).matches(LONG_PROPERTY, 1)).isFalse();
        assertRefused(most + " OR " + search, "at most 64 times");
    }

    @Test
    void aLongPatternCountsAsManySearches() {
        assertRefused("s LIKE '%" + "a".repeat(64 * Parser.MAX_PASSES + 1) + "%'", "at most 64 times");
    }

    private static String tenThousand(String format, String separator) {
        return IntStream.range(0, 10_000).mapToObj(format::formatted).collect(Collectors.joining(separator));
    }
}
