package io.waybill.selector;

import io.waybill.error.Refusal;
import io.waybill.error.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Parses one selector by recursive descent, checking types and limits on the way. */
final class Parser {
    static final int MAX_LENGTH = 1 << 18;
    static final int MAX_DEPTH = 100;

    /** How often one evaluation may read through a property, which can be a mebibyte long. */
    static final int MAX_PASSES = 64;

    private final Lexer lexer;
    private final int length;
    private final Set<String> identifiers = new HashSet<>();
    private int depth;
    private int passes;

    Parser(String text) {
        lexer = new Lexer(text);
        length = text.length();
    }

    Expression parse() {
        if (length > MAX_LENGTH) {
            throw lexer.refusal(MAX_LENGTH, "a selector may have at most " + MAX_LENGTH + " characters");
        }
        lexer.advance();
        int start = lexer.position();
        Expression condition = junction(Token.OR);
        if (lexer.token() != Token.END) {
            throw expected("an operator or the end");
        }
        return require(Type.BOOLEAN, condition, start);
    }

    /** Returns the header fields and properties that the parsed selector names. */
    Set<String> identifiers() {
        return Set.copyOf(identifiers);
    }

    /** Returns how many searches through text the parsed selector makes. */
    int passes() {
        return passes;
    }

    // Each method on the way from one bracket to the next costs a frame for every level, so the terms are read in
    // place.
    private Expression junction(Token operator) {
        List<Expression> terms = new ArrayList<>();
        do {
            int start = lexer.position();
            Expression term = operator == Token.OR ? junction(Token.AND) : negation();
            if (terms.isEmpty() && lexer.token() != operator) {
                return term;
            }
            terms.add(require(Type.BOOLEAN, term, start));
        } while (accept(operator));
        return operator == Token.AND
                ? new Expression.Junction(true, terms)
                : new Expression.Junction(false, AnyOf.gather(terms));
    }

    private Expression negation() {
        if (!accept(Token.NOT)) {
            return predicate();
        }
        int start = descend();
        Expression operand = require(Type.BOOLEAN, negation(), start);
        depth--;
        return new Expression.Not(operand);
    }

    private Expression predicate() {
        int start = lexer.position();
        Expression left = arithmetic(Token.PLUS, Token.MINUS);
        Token operator = lexer.token();
        if (operator.isEquality()) {
            return equality(operator, left);
        } else if (operator.isOrdering()) {
            lexer.advance();
            return new Expression.Comparison(operator, require(Type.NUMBER, left, start), number());
        } else if (accept(Token.IS)) {
            boolean negated = accept(Token.NOT);
            expect(Token.NULL, "NULL");
            return new Expression.IsNull(left, negated);
        }
        boolean negated = accept(Token.NOT);
        if (accept(Token.BETWEEN)) {
            require(Type.NUMBER, left, start);
            Expression low = number();
            expect(Token.AND, "AND");
            return new Expression.Between(left, low, number(), negated);
        } else if (accept(Token.IN)) {
            return new Expression.In(require(Type.STRING, left, start), choices(), negated);
        } else if (accept(Token.LIKE)) {
            return new Expression.Like(require(Type.STRING, left, start), pattern(), negated);
        } else if (negated) {
            throw expected("BETWEEN, IN or LIKE");
        }
        return left;
    }

    private Expression equality(Token operator, Expression left) {
        lexer.advance();
        int start = lexer.position();
        Expression right = require(left.type(), arithmetic(Token.PLUS, Token.MINUS), start);
        if (left instanceof Identifier && right instanceof Identifier) {
            spend(1, start);
        }
        return new Expression.Comparison(operator, left, right);
    }

    private Set<String> choices() {
        expect(Token.OPEN, "(");
        Set<String> choices = new HashSet<>();
        do {
            choices.add(string());
        } while (accept(Token.COMMA));
        expect(Token.CLOSE, "a comma or )");
        return choices;
    }

    private LikePattern pattern() {
        int start = lexer.position();
        String pattern = string();
        int escape = LikePattern.NO_ESCAPE;
        if (accept(Token.ESCAPE)) {
            int position = lexer.position();
            String character = string();
            if (character.codePointCount(0, character.length()) != 1) {
                throw lexer.refusal(position, "ESCAPE takes exactly one character");
            }
            escape = character.codePointAt(0);
        }
        int[] symbols = LikePattern.symbols(pattern, escape);
        if (symbols == null) {
            throw lexer.refusal(start, "the pattern ends with its escape character; double it to match one");
        }
        spend(LikePattern.passes(symbols), start);
        return new LikePattern(symbols);
    }

    private Expression number() {
        int start = lexer.position();
        return require(Type.NUMBER, arithmetic(Token.PLUS, Token.MINUS), start);
    }

    private Expression arithmetic(Token one, Token other) {
        int start = lexer.position();
        Expression first = one == Token.PLUS ? arithmetic(Token.TIMES, Token.DIVIDE) : signed();
        if (lexer.token() != one && lexer.token() != other) {
            return first;
        }
        require(Type.NUMBER, first, start);
        List<Expression.Arithmetic.Step> steps = new ArrayList<>();
        while (lexer.token() == one || lexer.token() == other) {
            Token operator = lexer.token();
            lexer.advance();
            start = lexer.position();
            Expression term = one == Token.PLUS ? arithmetic(Token.TIMES, Token.DIVIDE) : signed();
            steps.add(new Expression.Arithmetic.Step(operator, require(Type.NUMBER, term, start)));
        }
        return new Expression.Arithmetic(first, steps);
    }

    private Expression signed() {
        boolean negative = accept(Token.MINUS);
        if (!negative && !accept(Token.PLUS)) {
            return primary();
        } else if (lexer.token() == Token.NUMBER) {
            // The sign is part of the literal, since the least long has no positive counterpart.
            return numberLiteral(negative);
        }
        int start = descend();
        Expression operand = require(Type.NUMBER, signed(), start);
        depth--;
        return new Expression.Signed(operand, negative);
    }

    private Expression primary() {
        return switch (lexer.token()) {
            case IDENTIFIER -> identifier();
            case STRING -> new Expression.Literal(string());
            case NUMBER -> numberLiteral(false);
            case TRUE, FALSE -> {
                boolean value = lexer.token() == Token.TRUE;
                lexer.advance();
                yield new Expression.Literal(value);
            }
            case OPEN -> bracketed();
            case NULL -> throw lexer.refusal(lexer.position(), "NULL is not a value; write IS NULL or IS NOT NULL");
            default -> throw expected("a name, a value or (");
        };
    }

    private Expression bracketed() {
        descend();
        lexer.advance();
        Expression inner = junction(Token.OR);
        expect(Token.CLOSE, "an operator or )");
        depth--;
        return inner;
    }

    private Expression identifier() {
        int start = lexer.position();
        String name = lexer.written();
        lexer.advance();
        String objection = Identifier.objectionTo(name);
        if (lexer.token() == Token.STRING && (name.equalsIgnoreCase("XPATH") || name.equalsIgnoreCase("XQUERY"))) {
            objection = name + " is another broker's extension; a selector cannot read the body, so copy the value"
                    + " into a property when sending";
        } else if (lexer.token() == Token.OPEN) {
            objection = "functions such as " + Text.quote(name) + " are another broker's extension; use LIKE, or"
                    + " compute the value into a property when sending";
        }
        if (objection != null) {
            throw lexer.refusal(start, objection);
        }
        identifiers.add(name);
        return new Identifier(name);
    }

    private Expression numberLiteral(boolean negative) {
        Number value;
        try {
            value = NumberLiteral.parse(lexer.written(), negative);
        } catch (NumberFormatException malformed) {
            throw lexer.refusal(
                    lexer.position(),
                    Text.quote(lexer.written()) + " is not a number that a long or a double can hold");
        }
        lexer.advance();
        return new Expression.Literal(value);
    }

    private String string() {
        if (lexer.token() != Token.STRING) {
            throw expected("a string in single quotes");
        }
        String value = lexer.string();
        lexer.advance();
        return value;
    }

    private int descend() {
        if (++depth > MAX_DEPTH) {
            throw lexer.refusal(lexer.position(), "brackets, NOT and signs may nest at most " + MAX_DEPTH + " deep");
        }
        return lexer.position();
    }

    private void spend(int more, int position) {
        passes += more;
        if (passes > MAX_PASSES) {
            throw lexer.refusal(
                    position,
                    "a selector may search through text at most " + MAX_PASSES + " times. Each 64 characters between a"
                            + " pattern's first and last % count once, as does = or <> between two names");
        }
    }

    private Expression require(Type wanted, Expression found, int position) {
        if (!found.type().mayBe(wanted)) {
            throw lexer.refusal(position, "expected " + wanted.description + " but found " + found.type().description);
        }
        return found;
    }

    private boolean accept(Token wanted) {
        boolean found = lexer.token() == wanted;
        if (found) {
            lexer.advance();
        }
        return found;
    }

    private void expect(Token wanted, String description) {
        if (!accept(wanted)) {
            throw expected(description);
        }
    }

    private Refusal expected(String description) {
        String found = lexer.token() == Token.END ? "the end" : Text.quote(lexer.written());
        return lexer.refusal(lexer.position(), "expected " + description + " but found " + found);
    }
}
