package io.waybill.selector;

import org.jspecify.annotations.Nullable;

/** Comparison and arithmetic under Java's numeric promotion. */
final class Numbers {
    private Numbers() {}

    static boolean compare(Token operator, Number left, Number right) {
        if (left instanceof Double || right instanceof Double) {
            return holds(operator, left.doubleValue(), right.doubleValue());
        } else if (left instanceof Float || right instanceof Float) {
            return holds(operator, left.floatValue(), right.floatValue());
        }
        return holds(operator, Long.compare(left.longValue(), right.longValue()), 0);
    }

    /** Returns null, which is unknown, for a whole number divided by zero. */
    static @Nullable Number apply(Token operator, Number left, Number right) {
        if (left instanceof Double || right instanceof Double) {
            return approximate(operator, left.doubleValue(), right.doubleValue());
        } else if (left instanceof Float || right instanceof Float) {
            // A double has so many more digits that rounding twice gives what float arithmetic would.
            return (float) approximate(operator, left.floatValue(), right.floatValue());
        } else if (operator == Token.DIVIDE && right.longValue() == 0) {
            return null;
        }
        long result = exact(operator, left.longValue(), right.longValue());
        if (left instanceof Long || right instanceof Long) {
            return result;
        }
        return (int) result;
    }

    static Number negate(Number number) {
        if (number instanceof Double) {
            return -number.doubleValue();
        } else if (number instanceof Float) {
            return -number.floatValue();
        } else if (number instanceof Long) {
            return -number.longValue();
        }
        return -number.intValue();
    }

    private static boolean holds(Token operator, double left, double right) {
        return switch (operator) {
            case EQUAL -> left == right;
            case NOT_EQUAL -> left != right;
            case LESS -> left < right;
            case LESS_OR_EQUAL -> left <= right;
            case GREATER -> left > right;
            default -> left >= right;
        };
    }

    private static double approximate(Token operator, double left, double right) {
        return switch (operator) {
            case PLUS -> left + right;
            case MINUS -> left - right;
            case TIMES -> left * right;
            default -> left / right;
        };
    }

    private static long exact(Token operator, long left, long right) {
        return switch (operator) {
            case PLUS -> left + right;
            case MINUS -> left - right;
            case TIMES -> left * right;
            default -> left / right;
        };
    }
}
