package io.waybill.selector;

import java.util.Locale;

/** Reads a number written as in Java source. A whole number too large for an int is a long, even without an L. */
final class NumberLiteral {
    private NumberLiteral() {}

    /** Throws {@link NumberFormatException} if the text is malformed or out of range. */
    static Number parse(String written, boolean negative) {
        String text = written.toLowerCase(Locale.ROOT);
        boolean hex = text.startsWith("0x");
        text = withoutUnderscores(text, hex ? 16 : 10);
        boolean approximate = hex
                ? text.contains("p")
                : text.contains(".") || text.contains("e") || text.endsWith("f") || text.endsWith("d");
        if (approximate) {
            Number number = approximate(text);
            return negative ? Numbers.negate(number) : number;
        }
        boolean suffixed = text.endsWith("l");
        long value = exact(suffixed ? text.substring(0, text.length() - 1) : text, negative);
        if (suffixed || value != (int) value) {
            return value;
        }
        return (int) value;
    }

    private static Number approximate(String text) {
        Number number = text.endsWith("f") ? (Number) Float.valueOf(text) : (Number) Double.valueOf(text);
        if (Double.isInfinite(number.doubleValue())) {
            throw new NumberFormatException();
        }
        return number;
    }

    private static long exact(String digits, boolean negative) {
        if (!digits.startsWith("0") || digits.length() == 1) {
            return Long.parseLong(negative ? "-" + digits : digits);
        }
        long bits = switch (digits.charAt(1)) {
            case 'x' -> Long.parseUnsignedLong(digits.substring(2), 16);
            case 'b' -> Long.parseUnsignedLong(digits.substring(2), 2);
            default -> Long.parseUnsignedLong(digits, 8);
        };
        return negative ? -bits : bits;
    }

    private static String withoutUnderscores(String text, int radix) {
        for (int i = text.indexOf('_'); i >= 0; i = text.indexOf('_', i + 1)) {
            if (!continuesDigits(text, i - 1, radix) || !continuesDigits(text, i + 1, radix)) {
                throw new NumberFormatException();
            }
        }
        return text.replace("_", "");
    }

    private static boolean continuesDigits(String text, int index, int radix) {
        return index < text.length() && (text.charAt(index) == '_' || Character.digit(text.charAt(index), radix) >= 0);
    }
}
