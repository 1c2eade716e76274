package io.waybill.selector;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A part of a selector. Its value is a Boolean, a Number, a String, or null for SQL's unknown. */
sealed interface Expression
        permits Identifier,
                AnyOf,
                Expression.Literal,
                Expression.Junction,
                Expression.Not,
                Expression.Comparison,
                Expression.Between,
                Expression.In,
                Expression.Like,
                Expression.IsNull,
                Expression.Signed,
                Expression.Arithmetic {

    @Nullable
    Object evaluate(Candidate message);

    default Type type() {
        return Type.BOOLEAN;
    }

    record Literal(Object value) implements Expression {
        @Override
        public Object evaluate(Candidate message) {
            return value;
        }

        @Override
        public Type type() {
            return Type.of(value);
        }
    }

    /** A whole chain of AND, or of OR, so that its length costs no stack. */
    record Junction(boolean isAnd, List<Expression> terms) implements Expression {
        @Override
        public @Nullable Object evaluate(Candidate message) {
            Boolean result = isAnd;
            for (int i = 0; i < terms.size(); i++) {
                if (!(terms.get(i).evaluate(message) instanceof Boolean term)) {
                    result = null;
                } else if (term != isAnd) {
                    return term;
                }
            }
            return result;
        }
    }

    record Not(Expression operand) implements Expression {
        @Override
        public @Nullable Object evaluate(Candidate message) {
            return operand.evaluate(message) instanceof Boolean value ? !value : null;
        }
    }

    record Comparison(Token operator, Expression left, Expression right) implements Expression {
        @Override
        public @Nullable Object evaluate(Candidate message) {
            return compare(operator, left.evaluate(message), right.evaluate(message));
        }

        static @Nullable Boolean compare(Token operator, @Nullable Object left, @Nullable Object right) {
            if (left == null || right == null) {
                return null;
            } else if (left instanceof Number first && right instanceof Number second) {
                return Numbers.compare(operator, first, second);
            }
            return operator.isEquality()
                    && left.getClass() == right.getClass()
                    && left.equals(right) == (operator == Token.EQUAL);
        }
    }

    record Between(Expression operand, Expression low, Expression high, boolean negated) implements Expression {
        @Override
        public @Nullable Object evaluate(Candidate message) {
            Object value = operand.evaluate(message);
            Boolean lower =
                    Comparison.compare(negated ? Token.LESS : Token.GREATER_OR_EQUAL, value, low.evaluate(message));
            Boolean upper =
                    Comparison.compare(negated ? Token.GREATER : Token.LESS_OR_EQUAL, value, high.evaluate(message));
            // The two are joined by AND, which one false decides, or when negated by OR, which one true decides.
            if ((lower != null && lower == negated) || (upper != null && upper == negated)) {
                return negated;
            }
            return (lower == null || upper == null) ? null : !negated;
        }
    }

    /** Like {@code <>}, its negated form is false of a value that is not a string. So is that of {@link Like}. */
    record In(Expression operand, Set<String> choices, boolean negated) implements Expression {
        @Override
        public @Nullable Object evaluate(Candidate message) {
            Object value = operand.evaluate(message);
            return value == null ? null : value instanceof String text && choices.contains(text) != negated;
        }
    }

    record Like(Expression operand, LikePattern pattern, boolean negated) implements Expression {
        @Override
        public @Nullable Object evaluate(Candidate message) {
            Object value = operand.evaluate(message);
            return value == null ? null : value instanceof String text && pattern.matches(text) != negated;
        }
    }

    record IsNull(Expression operand, boolean negated) implements Expression {
        @Override
        public Object evaluate(Candidate message) {
            return (operand.evaluate(message) == null) != negated;
        }
    }

    record Signed(Expression operand, boolean negative) implements Expression {
        @Override
        public @Nullable Object evaluate(Candidate message) {
            if (!(operand.evaluate(message) instanceof Number number)) {
                return null;
            }
            return negative ? Numbers.negate(number) : number;
        }

        @Override
        public Type type() {
            return Type.NUMBER;
        }
    }

    /** A whole chain of operators of one precedence, applied from left to right. */
    record Arithmetic(Expression first, List<Step> steps) implements Expression {
        record Step(Token operator, Expression operand) {}

        @Override
        public @Nullable Object evaluate(Candidate message) {
            Object result = first.evaluate(message);
            for (Step step : steps) {
                if (!(result instanceof Number left && step.operand.evaluate(message) instanceof Number right)) {
                    return null;
                }
                result = Numbers.apply(step.operator, left, right);
            }
            return result;
        }

        @Override
        public Type type() {
            return Type.NUMBER;
        }
    }
}
