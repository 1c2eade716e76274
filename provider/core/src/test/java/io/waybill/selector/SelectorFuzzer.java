package io.waybill.selector;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Envelope;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** A Jazzer target. The input is a selector, then optionally a zero byte and the text of the property {@code s}. */
public final class SelectorFuzzer {
    private static final List<Envelope> MESSAGES = List.of(
            Sample.with().envelope(),
            Sample.with("a", 1, "b", 0L, "c", true, "s", "").envelope(),
            Sample.with("a", Long.MIN_VALUE, "b", (byte) -1, "c", Double.NaN, "s", 0.1f)
                    .envelope(),
            Sample.with("a", -0.0, "b", (short) 7, "c", false, "s", "a\uD83D\uDE00%_'")
                    .envelope());

    private SelectorFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] parts = new String(input, StandardCharsets.UTF_8).split("\0", 2);
        Selector selector = parseOrNull(parts[0]);
        if (selector == null) {
            return;
        }
        // Null if the brackets take it past a limit.
        Selector opposite = parseOrNull("NOT (" + parts[0] + ")");
        for (Envelope message : MESSAGES) {
            check(selector, opposite, message);
        }
        if (parts.length > 1) {
            check(selector, opposite, new Sample(parts[1], Map.of("s", parts[1])).envelope());
        }
    }

    private static void check(Selector selector, Selector opposite, Envelope message) {
        boolean matches = selector.matches(message, 2);
        if (opposite != null && opposite.matches(message, 2) && matches) {
            throw new AssertionError("Both a selector and its opposite match");
        }
        if (matches && !Sample.isFoundByIndexes(selector, message)) {
            throw new AssertionError("An index excludes a match");
        }
    }

    private static Selector parseOrNull(String text) {
        try {
            return Selector.parse(text);
        } catch (Refusal refusal) {
            String message = refusal.getMessage();
            if (refusal.code() != ErrorCode.BAD_SELECTOR || !message.equals(Text.printable(message))) {
                throw refusal;
            }
            return null;
        }
    }
}
