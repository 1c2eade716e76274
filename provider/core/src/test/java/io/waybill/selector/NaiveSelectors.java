package io.waybill.selector;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Makes a random message, and random selectors together with their value for it. The value is worked out the plain way,
 * sharing no code with the product: a tree of pairs, Java's own operators, and a regular expression for LIKE.
 */
final class NaiveSelectors {
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f");
    private static final List<String> LETTERS = List.of("a", "a", "b", "%", "_", "'", "é", "\uD83D\uDE00");
    private static final List<Number> LITERALS = List.of(
            0,
            1,
            -1,
            2,
            7,
            16_777_217,
            Integer.MAX_VALUE,
            Integer.MIN_VALUE,
            0L,
            2L,
            16_777_217L,
            Long.MAX_VALUE,
            Long.MIN_VALUE,
            (1L << 53) + 1,
            (1L << 60) + (1L << 36) + 1,
            0x1.000002p60f,
            0f,
            -0f,
            0.1f,
            2f,
            16_777_216f,
            0.0,
            -0.0,
            0.1,
            2.0,
            0x1p53,
            1e300);
    private static final List<Object> OTHER_VALUES =
            List.of((byte) 2, (byte) -1, (short) 7, Double.NaN, Float.POSITIVE_INFINITY, true, false);

    private static final int OR = 0;
    private static final int AND = 1;
    private static final int NOT = 2;
    private static final int PREDICATE = 3;
    private static final int SUM = 4;
    private static final int PRODUCT = 5;
    private static final int ATOM = 6;

    final Sample message;
    private final Random random;

    /** Some selector text, how tightly its outermost operator binds, and its value: null for unknown. */
    record Term(String text, int binding, Object value) {
        String within(int outer) {
            return binding < outer ? "(" + text + ")" : text;
        }
    }

    NaiveSelectors(Random random) {
        this.random = random;
        Map<String, Object> properties = new HashMap<>();
        for (String name : NAMES) {
            properties.put(
                    name,
                    switch (random.nextInt(8)) {
                        case 0 -> null;
                        case 1, 2 -> text(3);
                        case 3 -> pick(OTHER_VALUES);
                        default -> pick(LITERALS);
                    });
        }
        message = new Sample(random.nextInt(4) == 0 ? null : text(1), properties);
    }

    /** Returns every number that can be written as a literal. */
    static List<Term> numberLiterals() {
        return LITERALS.stream().map(NaiveSelectors::literal).toList();
    }

    Term condition(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 0, 13)) {
            case 0 -> and(condition(depth - 1), condition(depth - 1));
            case 1 -> or(condition(depth - 1), condition(depth - 1));
            case 2 -> not(condition(depth - 1));
            case 3 -> compare(number(2), pick(List.of("=", "<>", "<", "<=", ">", ">=")), number(2));
            case 4 -> compare(stringName(), pick(List.of("=", "=", "<>")), literal(text(1)));
            case 5 -> compare(literal(random.nextBoolean() ? pick(LITERALS) : random.nextBoolean()), "=", name());
            case 6 -> between(number(1), number(1), number(1));
            case 7 -> in(stringName());
            case 8 -> like(stringName());
            case 9 -> isNull(name());
            case 10 -> name();
            case 11 -> manyEqualities();
            default -> depth == 0 ? literal(random.nextBoolean()) : and(condition(depth - 1), condition(depth - 1));
        };
    }

    private Term manyEqualities() {
        List<Term> names = List.of(name(), name());
        Term any = literal(false);
        for (int count = random.nextInt(6, 12); count > 0; count--) {
            any = or(any, compare(pick(names), "=", literal(random.nextInt(4) == 0 ? text(1) : pick(LITERALS))));
        }
        return any;
    }

    private Term number(int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 5)) {
            case 0 -> name();
            case 1 -> literal(pick(LITERALS));
            case 2 -> negative(number(depth - 1));
            default -> arithmetic(number(depth - 1), pick(List.of('+', '-', '*', '/')), number(depth - 1));
        };
    }

    private Term name() {
        String name = pick(NAMES);
        return new Term(name, ATOM, message.properties().get(name));
    }

    private Term stringName() {
        return random.nextBoolean() ? name() : new Term("JMSCorrelationID", ATOM, message.correlationId());
    }

    static Term literal(Object value) {
        String text = value instanceof String string
                ? "'" + string.replace("'", "''") + "'"
                : value + (value instanceof Long ? "L" : value instanceof Float ? "f" : "");
        return new Term(text, ATOM, value);
    }

    private static Term and(Term left, Term right) {
        Boolean value = (is(false, left) || is(false, right))
                ? Boolean.FALSE
                : (is(true, left) && is(true, right)) ? Boolean.TRUE : null;
        return new Term(left.within(AND) + " AND " + right.within(NOT), AND, value);
    }

    private static Term or(Term left, Term right) {
        return new Term(left.within(OR) + " or " + right.within(AND), OR, not(and(not(left), not(right))).value);
    }

    private static Term not(Term term) {
        return new Term("NOT " + term.within(NOT), NOT, term.value instanceof Boolean value ? !value : null);
    }

    private static boolean is(Boolean wanted, Term term) {
        return wanted.equals(term.value);
    }

    private static Term compare(Term left, String operator, Term right) {
        String text = left.text + operator + right.text;
        if (left.value == null || right.value == null) {
            return new Term(text, PREDICATE, null);
        }
        // No sign holds between unlike types.
        List<String> holding = List.of();
        if (left.value instanceof Number first && right.value instanceof Number second) {
            holding = signsBetween(promote(first, second), promote(second, first));
        } else if (left.value.getClass() == right.value.getClass()) {
            holding = List.of(left.value.equals(right.value) ? "=" : "<>");
        }
        return new Term(text, PREDICATE, holding.contains(operator));
    }

    private static List<String> signsBetween(Number left, Number right) {
        if (Double.isNaN(left.doubleValue()) || Double.isNaN(right.doubleValue())) {
            return List.of("<>");
        }
        int order = Double.isInfinite(left.doubleValue()) || Double.isInfinite(right.doubleValue())
                ? Double.compare(left.doubleValue(), right.doubleValue())
                : new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString()));
        return order == 0 ? List.of("=", "<=", ">=") : order < 0 ? List.of("<", "<=", "<>") : List.of(">", ">=", "<>");
    }

    private static Number promote(Number number, Number other) {
        if (number instanceof Double || other instanceof Double) {
            return number.doubleValue();
        } else if (number instanceof Float || other instanceof Float) {
            return number.floatValue();
        } else if (number instanceof Long || other instanceof Long) {
            return number.longValue();
        }
        return number.intValue();
    }

    private static Term negative(Term term) {
        return new Term("-(" + term.text + ")", ATOM, arithmetic(term, '*', literal(-1)).value);
    }

    private static Term arithmetic(Term left, char sign, Term right) {
        int binding = sign == '+' || sign == '-' ? SUM : PRODUCT;
        Object value = left.value instanceof Number first && right.value instanceof Number second
                ? apply(promote(first, second), sign, promote(second, first))
                : null;
        return new Term(left.within(binding) + sign + right.within(binding + 1), binding, value);
    }

    private static Object apply(Number left, char sign, Number right) {
        if (left instanceof Double a && right instanceof Double b) {
            return sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a / b;
        } else if (left instanceof Float a && right instanceof Float b) {
            return sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a / b;
        } else if (sign == '/' && right.longValue() == 0) {
            return null;
        } else if (left instanceof Long a && right instanceof Long b) {
            return sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a / b;
        }
        int a = left.intValue();
        int b = right.intValue();
        return sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a / b;
    }

    private Term between(Term term, Term low, Term high) {
        String range = " BETWEEN " + low.text + " AND " + high.text;
        return random.nextBoolean()
                ? new Term(term.text + range, PREDICATE, and(compare(term, ">=", low), compare(term, "<=", high)).value)
                : new Term(
                        term.text + " NOT" + range,
                        PREDICATE,
                        or(compare(term, "<", low), compare(term, ">", high)).value);
    }

    private Term in(Term name) {
        List<String> choices = new ArrayList<>();
        Term any = literal(false);
        do {
            Term choice = literal(text(1));
            choices.add(choice.text);
            any = or(any, compare(name, "=", choice));
        } while (random.nextBoolean());
        return perhapsNegated(name, " IN (" + String.join(",", choices) + ")", any.value);
    }

    private Term like(Term name) {
        StringBuilder pattern = new StringBuilder();
        StringBuilder regex = new StringBuilder();
        for (int count = random.nextInt(5); count > 0; count--) {
            String letter = random.nextInt(3) == 0 ? "%" : pick(LETTERS);
            boolean escaped = random.nextInt(5) == 0;
            pattern.append(escaped ? "!" : "").append(letter);
            regex.append(
                    !escaped && letter.equals("%")
                            ? ".*"
                            : !escaped && letter.equals("_") ? "." : Pattern.quote(letter));
        }
        Boolean value = name.value == null ? null : name.value instanceof String text && text.matches(regex.toString());
        return perhapsNegated(name, " LIKE " + literal(pattern.toString()).text + " ESCAPE '!'", value);
    }

    private Term perhapsNegated(Term name, String test, Object value) {
        Term plain = new Term(name.text + test, PREDICATE, value);
        Object negated = name.value instanceof String ? not(plain).value : value;
        return random.nextBoolean() ? plain : new Term(name.text + " NOT" + test, PREDICATE, negated);
    }

    private Term isNull(Term name) {
        boolean negated = random.nextBoolean();
        return new Term(
                name.text + (negated ? " IS NOT NULL" : " IS NULL"), PREDICATE, (name.value == null) != negated);
    }

    private String text(int longest) {
        StringBuilder text = new StringBuilder();
        for (int count = random.nextInt(longest + 1); count > 0; count--) {
            text.append(pick(LETTERS));
        }
        return text.toString();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
