package io.waybill.selector;

import io.waybill.message.Envelope;
import io.waybill.message.Lookup;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A parsed message selector. */
public final class Selector {
    /** From here on a long rounds differently to a float and to a double, so no key could stand for all its equals. */
    private static final double LARGEST_KEY = 0x1p53;

    /** About the least that a message weighs in memory. */
    private static final int SMALLEST_MESSAGE_BYTES = 256;

    private final String text;
    private final int effort;
    private final Expression condition;
    private final Set<String> identifiers;
    private final @Nullable Lookup lookup;
    private final @Nullable Equality equality;

    /**
     * A condition that every matching message meets: its {@link #key(Envelope, String) key} for the identifier equals
     * this one. That is necessary but not sufficient, so {@link #matches} still decides.
     */
    public record Equality(String identifier, Object key) {}

    private Selector(String text) {
        Parser parser = new Parser(text);
        this.text = text;
        condition = parser.parse();
        identifiers = parser.identifiers();
        effort = parser.passes() + text.length() / SMALLEST_MESSAGE_BYTES;
        Conjuncts conjuncts = new Conjuncts();
        conjuncts.visit(condition);
        lookup = conjuncts.lookup;
        equality = conjuncts.equality;
    }

    /** Returns null if there is nothing but white space. Refuses a bad selector with {@code BAD_SELECTOR}. */
    public static @Nullable Selector parse(@Nullable String text) {
        return text == null || text.isBlank() ? null : new Selector(text);
    }

    /**
     * Returns whether the selector is true of a message.
     *
     * @param deliveryCount what {@code JMSXDeliveryCount} would read if the message were delivered now
     */
    public boolean matches(Envelope envelope, int deliveryCount) {
        return Boolean.TRUE.equals(condition.evaluate(new Candidate(envelope, deliveryCount)));
    }

    /** Returns about how many steps {@link #matches} may take for each byte of a message: zero for most selectors. */
    public int effort() {
        return effort;
    }

    /** Returns the header fields and properties that it reads. */
    public Set<String> identifiers() {
        return identifiers;
    }

    /** Returns an indexed header value that every matching message has, or null. */
    public @Nullable Lookup lookup() {
        return lookup;
    }

    /** Returns an equality that every matching message meets, or null. */
    public @Nullable Equality equality() {
        return equality;
    }

    /** Returns a message's key for an identifier, or null if it has no value. Equal values have equal keys. */
    public static @Nullable Object key(Envelope envelope, String identifier) {
        Object value = new Identifier(identifier).evaluate(new Candidate(envelope, 1));
        return value == null ? null : keyOf(value);
    }

    public String text() {
        return text;
    }

    @Override
    public String toString() {
        return text;
    }

    static boolean hasKey(Object literal) {
        return !(literal instanceof Number number) || Math.abs(number.doubleValue()) < LARGEST_KEY;
    }

    // A float is the coarsest type that promotion can compare in. Adding zero turns -0.0 into 0.0.
    static Object keyOf(Object value) {
        return value instanceof Number number ? (Object) ((float) number.doubleValue() + 0.0f) : value;
    }

    /** Finds the first lookup and the first equality among the terms that must all be true. */
    private static final class Conjuncts {
        private @Nullable Lookup lookup;
        private @Nullable Equality equality;

        void visit(Expression term) {
            if (term instanceof Expression.Junction junction && junction.isAnd()) {
                for (Expression inner : junction.terms()) {
                    visit(inner);
                }
            } else if (term instanceof Expression.Comparison comparison && comparison.operator() == Token.EQUAL) {
                note(comparison.left(), comparison.right());
                note(comparison.right(), comparison.left());
            }
        }

        private void note(Expression one, Expression other) {
            if (!(one instanceof Identifier identifier && other instanceof Expression.Literal literal)) {
                return;
            }
            Object value = literal.value();
            Lookup.Field field = identifier.indexedField();
            if (lookup == null && field != null) {
                lookup = new Lookup(field, (String) value);
            }
            if (equality == null && hasKey(value) && !identifier.changesWithDelivery()) {
                equality = new Equality(identifier.name(), keyOf(value));
            }
        }
    }
}
