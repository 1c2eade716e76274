package io.waybill.selector;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Many {@code name = value} terms of one OR, as programs generate them, decided by one hash lookup. */
record AnyOf(Identifier identifier, Map<Object, List<Object>> valuesByKey) implements Expression {
    private static final int FEWEST_TERMS = 8;

    /** Returns the terms of an OR, with those that compare a name with a value gathered by name. */
    static List<Expression> gather(List<Expression> terms) {
        if (terms.size() < FEWEST_TERMS) {
            return terms;
        }
        List<Expression> gathered = new ArrayList<>();
        Map<String, AnyOf> byName = new HashMap<>();
        for (Expression term : terms) {
            if (term instanceof Comparison comparison
                    && comparison.operator() == Token.EQUAL
                    && comparison.left() instanceof Identifier name
                    && comparison.right() instanceof Literal literal
                    && Selector.hasKey(literal.value())) {
                byName.computeIfAbsent(name.name(), unused -> new AnyOf(name, new HashMap<>()))
                        .add(literal.value());
            } else {
                gathered.add(term);
            }
        }
        gathered.addAll(0, byName.values());
        return gathered;
    }

    private void add(Object value) {
        valuesByKey
                .computeIfAbsent(Selector.keyOf(value), unused -> new ArrayList<>(1))
                .add(value);
    }

    @Override
    public @Nullable Object evaluate(Candidate message) {
        Object value = identifier.evaluate(message);
        if (value == null) {
            return null;
        }
        for (Object candidate : valuesByKey.getOrDefault(Selector.keyOf(value), List.of())) {
            if (Boolean.TRUE.equals(Comparison.compare(Token.EQUAL, value, candidate))) {
                return true;
            }
        }
        return false;
    }
}
