package io.waybill.selector;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.message.Envelope;
import io.waybill.selector.NaiveSelectors.Term;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

class SelectorPropertiesTest {
    @Property(seed = "1", tries = 20_000)
    void agreesWithANaiveEvaluator(@ForAll Random random) {
        NaiveSelectors naive = new NaiveSelectors(random);
        Term term = naive.condition(3);
        Boolean expected = term.value() instanceof Boolean value ? value : null;
        assertThat(SelectorTest.valueOf(term.text(), naive.message.envelope()))
                .as("%s of %s", term.text(), naive.message)
                .isEqualTo(expected);
        Statistics.collect(String.valueOf(expected));
        Statistics.coverage(coverage -> {
            coverage.check("true").percentage(share -> share > 15);
            coverage.check("false").percentage(share -> share > 15);
            coverage.check("null").percentage(share -> share > 15);
        });
    }

    @Property(seed = "2", tries = 20_000)
    void noIndexExcludesAMatch(@ForAll Random random) {
        NaiveSelectors naive = new NaiveSelectors(random);
        Selector selector = Selector.parse(naive.condition(2).text());
        Envelope message = naive.message.envelope();
        boolean matches = selector.matches(message, 1);
        assertThat(!matches || Sample.isFoundByIndexes(selector, message))
                .as("%s of %s", selector, naive.message)
                .isTrue();
        Statistics.collect(matches && selector.equality() != null);
        Statistics.coverage(coverage -> coverage.check(true).count(count -> count > 100));
    }

    @Example
    void numbersThatAreEqualAfterPromotionShareAKey() {
        for (Term literal : NaiveSelectors.numberLiterals()) {
            Selector selector = Selector.parse("n = " + literal.text());
            for (Term property : NaiveSelectors.numberLiterals()) {
                Envelope message = Sample.with("n", property.value()).envelope();
                assertThat(!selector.matches(message, 1) || Sample.isFoundByIndexes(selector, message))
                        .as("%s where n is %s", selector, property.text())
                        .isTrue();
            }
        }
    }

    @Property(seed = "3", tries = 1_000)
    void aLongLikeAgreesWithATableOfPrefixes(@ForAll Random random) {
        int[] text = random.ints(random.nextInt(300), 0, 3)
                .map(i -> "aé\uD83D\uDE00".codePointAt(i))
                .toArray();
        StringBuilder pattern = new StringBuilder("%");
        for (int i = random.nextInt(10); i < text.length; i++) {
            int roll = random.nextInt(200);
            pattern.appendCodePoint(roll == 0 ? 'a' : roll < 20 ? '_' : roll < 26 ? '%' : text[i]);
            i += roll == 20 ? 5 : 0;
        }
        pattern.append(random.nextBoolean() ? "%" : "");
        boolean expected = isLike(text, pattern.codePoints().toArray());
        Envelope message = Sample.with("s", new String(text, 0, text.length)).envelope();
        assertThat(Selector.parse("s LIKE '" + pattern + "'").matches(message, 1))
                .isEqualTo(expected);
        Statistics.collect(expected);
        Statistics.coverage(coverage -> coverage.check(false).percentage(share -> share > 15 && share < 85));
    }

    @Property(seed = "4", tries = 5_000)
    void aDamagedSelectorIsRefusedOrEvaluated(@ForAll Random random) {
        byte[] text = new NaiveSelectors(random).condition(3).text().getBytes(StandardCharsets.UTF_8);
        text[random.nextInt(text.length)] = (byte) random.nextInt(140);
        SelectorFuzzer.fuzzerTestOneInput(text);
    }

    private static boolean isLike(int[] text, int[] pattern) {
        boolean[][] like = new boolean[pattern.length + 1][text.length + 1];
        like[0][0] = true;
        for (int p = 0; p < pattern.length; p++) {
            for (int t = 0; t <= text.length; t++) {
                like[p + 1][t] = pattern[p] == '%'
                        ? like[p][t] || (t > 0 && like[p + 1][t - 1])
                        : t > 0 && like[p][t - 1] && (pattern[p] == '_' || pattern[p] == text[t - 1]);
            }
        }
        return like[pattern.length][text.length];
    }
}
