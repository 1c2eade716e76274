package io.waybill.selector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The pattern of a LIKE. What comes before its first % and after its last is compared in place. What lies between is
 * sought in one pass over the text, with a bit for each of its characters (the shift-and method), so nothing backtracks.
 */
final class LikePattern {
    static final int NO_ESCAPE = -1;

    private static final int ANY_ONE = -2;
    private static final int ANY_RUN = -3;

    private final int[] symbols;
    private final int firstRun;
    private final int lastRun;
    private final @Nullable Search search;

    /** Compiles what {@link #symbols} returned. */
    LikePattern(int[] symbols) {
        this.symbols = symbols;
        firstRun = firstRun(symbols);
        lastRun = lastRun(symbols);
        search = firstRun < lastRun ? new Search(Arrays.copyOfRange(symbols, firstRun + 1, lastRun)) : null;
    }

    /** Returns a pattern's code points and wildcards, or null if it ends in the middle of an escape. */
    static int @Nullable [] symbols(String pattern, int escape) {
        int[] symbols = new int[pattern.length()];
        int count = 0;
        boolean escaped = false;
        for (int i = 0; i < pattern.length(); i = pattern.offsetByCodePoints(i, 1)) {
            int c = pattern.codePointAt(i);
            if (escaped) {
                symbols[count++] = c;
                escaped = false;
            } else if (c == escape) {
                escaped = true;
            } else if (c != '%') {
                symbols[count++] = c == '_' ? ANY_ONE : c;
            } else if (count == 0 || symbols[count - 1] != ANY_RUN) {
                symbols[count++] = ANY_RUN;
            }
        }
        return escaped ? null : Arrays.copyOf(symbols, count);
    }

    /** Returns what matching costs at most, in passes over the text. */
    static int passes(int[] symbols) {
        return words(Math.max(0, lastRun(symbols) - firstRun(symbols) - 1));
    }

    boolean matches(String text) {
        int from = 0;
        for (int i = 0; i < firstRun; i++) {
            if (from == text.length() || !accepts(symbols[i], text.codePointAt(from))) {
                return false;
            }
            from += Character.charCount(text.codePointAt(from));
        }
        int to = text.length();
        if (lastRun < 0) {
            return from == to;
        }
        for (int i = symbols.length - 1; i > lastRun; i--) {
            if (to == from || !accepts(symbols[i], text.codePointBefore(to))) {
                return false;
            }
            to -= Character.charCount(text.codePointBefore(to));
        }
        return search == null || search.isIn(text, from, to);
    }

    private static boolean accepts(int symbol, int codePoint) {
        return symbol == codePoint || symbol == ANY_ONE;
    }

    private static int firstRun(int[] symbols) {
        int index = 0;
        while (index < symbols.length && symbols[index] != ANY_RUN) {
            index++;
        }
        return index;
    }

    private static int lastRun(int[] symbols) {
        int index = symbols.length - 1;
        while (index >= 0 && symbols[index] != ANY_RUN) {
            index--;
        }
        return index;
    }

    private static int words(int bits) {
        return (bits + Long.SIZE - 1) / Long.SIZE;
    }

    /** Bit n of the state says that the text read so far ends with a match of the first n + 1 characters. */
    private static final class Search {
        private static final int ASCII = 128;

        private final int[] alphabet;
        private final int words;
        private final int lastBit;

        // Rows of bits: one for each ASCII character, one for each entry of the alphabet, and one for all the rest.
        private final long[] accepted;
        private final long[] anyOne;
        private final long[] beforeRun;

        Search(int[] symbols) {
            alphabet = symbols.clone();
            Arrays.sort(alphabet);
            words = words(symbols.length);
            accepted = new long[(ASCII + alphabet.length + 1) * words];
            anyOne = new long[words];
            beforeRun = new long[words];
            int bit = -1;
            for (int symbol : symbols) {
                if (symbol == ANY_RUN) {
                    beforeRun[bit / Long.SIZE] |= 1L << bit;
                } else if (symbol == ANY_ONE) {
                    bit++;
                    anyOne[bit / Long.SIZE] |= 1L << bit;
                } else {
                    bit++;
                    accepted[row(symbol) + bit / Long.SIZE] |= 1L << bit;
                }
            }
            lastBit = bit;
        }

        boolean isIn(String text, int from, int to) {
            long[] state = new long[words];
            for (int i = from; i < to; ) {
                int codePoint = text.codePointAt(i);
                i += Character.charCount(codePoint);
                int row = row(codePoint);
                long carry = 1;
                for (int word = 0; word < words; word++) {
                    long bits = state[word];
                    state[word] =
                            (((bits << 1) | carry) & (accepted[row + word] | anyOne[word])) | (bits & beforeRun[word]);
                    carry = bits >>> (Long.SIZE - 1);
                }
                if ((state[lastBit / Long.SIZE] & (1L << lastBit)) != 0) {
                    return true;
                }
            }
            return false;
        }

        private int row(int codePoint) {
            if (codePoint < ASCII) {
                return codePoint * words;
            }
            int index = Arrays.binarySearch(alphabet, codePoint);
            return (ASCII + (index < 0 ? alphabet.length : index)) * words;
        }
    }
}
