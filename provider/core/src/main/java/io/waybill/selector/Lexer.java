package io.waybill.selector;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import java.util.Locale;

/** Cuts a selector into tokens, one at a time. */
final class Lexer {
    private static final int LONGEST_KEYWORD = "BETWEEN".length();

    private final String text;
    private Token token = Token.END;
    private int start;
    private int end;

    Lexer(String text) {
        this.text = text;
    }

    Token token() {
        return token;
    }

    /** Returns where the current token begins. */
    int position() {
        return start;
    }

    String written() {
        return text.substring(start, end);
    }

    /** Returns the value of the current token, which is a string. */
    String string() {
        return text.substring(start + 1, end - 1).replace("''", "'");
    }

    Refusal refusal(int position, String cause) {
        return new Refusal(
                ErrorCode.BAD_SELECTOR,
                "The selector " + Text.quote(text) + " is not valid at position " + (position + 1) + ": " + cause
                        + ".");
    }

    void advance() {
        start = end;
        while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
            start++;
        }
        end = start;
        if (start == text.length()) {
            token = Token.END;
            return;
        }
        int first = text.codePointAt(start);
        if (first == '\'') {
            token = scanString();
        } else if (isDigit(first) || (first == '.' && isDigit(at(start + 1)))) {
            token = scanNumber();
        } else if (Character.isJavaIdentifierStart(first)) {
            token = scanWord();
        } else {
            end += Character.charCount(first);
            token = scanSign(first);
        }
    }

    private Token scanString() {
        do {
            end = text.indexOf('\'', end + 1) + 1;
            if (end == 0) {
                throw refusal(start, "this string has no closing quote");
            }
        } while (at(end) == '\'');
        return Token.STRING;
    }

    // Takes every letter too, so that 1abc is one bad number and not a number and a name.
    private Token scanNumber() {
        char exponent = text.regionMatches(true, start, "0x", 0, 2) ? 'p' : 'e';
        while (true) {
            char next = at(end);
            boolean sign = (next == '+' || next == '-') && Character.toLowerCase(at(end - 1)) == exponent;
            if (!sign && next != '.' && next != '_' && !(next < 128 && Character.isLetterOrDigit(next))) {
                return Token.NUMBER;
            }
            end++;
        }
    }

    private Token scanWord() {
        boolean ascii = true;
        while (end < text.length() && Character.isJavaIdentifierPart(text.codePointAt(end))) {
            ascii &= text.charAt(end) < 128;
            end = text.offsetByCodePoints(end, 1);
        }
        // Outside ASCII, a dotless i would turn a name into IN or IS.
        if (!ascii || end - start > LONGEST_KEYWORD) {
            return Token.IDENTIFIER;
        }
        return switch (written().toUpperCase(Locale.ROOT)) {
            case "TRUE" -> Token.TRUE;
            case "FALSE" -> Token.FALSE;
            case "NULL" -> Token.NULL;
            case "NOT" -> Token.NOT;
            case "AND" -> Token.AND;
            case "OR" -> Token.OR;
            case "BETWEEN" -> Token.BETWEEN;
            case "LIKE" -> Token.LIKE;
            case "IN" -> Token.IN;
            case "IS" -> Token.IS;
            case "ESCAPE" -> Token.ESCAPE;
            default -> Token.IDENTIFIER;
        };
    }

    private Token scanSign(int sign) {
        return switch (sign) {
            case '(' -> Token.OPEN;
            case ')' -> Token.CLOSE;
            case ',' -> Token.COMMA;
            case '+' -> Token.PLUS;
            case '-' -> Token.MINUS;
            case '*' -> Token.TIMES;
            case '/' -> Token.DIVIDE;
            case '=' -> {
                if (skip('=')) {
                    throw refusal(start, "write = for equality");
                }
                yield Token.EQUAL;
            }
            case '>' -> skip('=') ? Token.GREATER_OR_EQUAL : Token.GREATER;
            case '<' -> skip('=') ? Token.LESS_OR_EQUAL : skip('>') ? Token.NOT_EQUAL : Token.LESS;
            default -> throw refusal(start, Text.quote(written()) + " is not part of the language" + advice(sign));
        };
    }

    private static String advice(int sign) {
        return switch (sign) {
            case '!' -> "; write <> or NOT";
            case '&' -> "; write AND";
            case '|' -> "; write OR";
            case '"' -> "; a string takes single quotes, and a name takes none";
            case '%' -> "; for a remainder write a - a / b * b";
            case '.' -> "; a property's name must be a Java identifier to be selected on";
            case ':' -> "; prefixes such as hyphenated_props: are another broker's extension";
            // A word processor's quotes and spaces look like the right ones.
            default -> sign > '~' ? String.format("; it is the character U+%04X", sign) : "";
        };
    }

    private boolean skip(char wanted) {
        boolean found = at(end) == wanted;
        if (found) {
            end++;
        }
        return found;
    }

    private char at(int index) {
        return index < text.length() ? text.charAt(index) : ' ';
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
