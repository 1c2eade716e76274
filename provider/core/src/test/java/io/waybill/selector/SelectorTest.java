package io.waybill.selector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Envelope;
import io.waybill.message.Lookup;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
    private static final Envelope MESSAGE = Sample.with(
                    "tiny",
                    (byte) 2,
                    "small",
                    (short) 3,
                    "age",
                    17,
                    "big",
                    5_000_000_000L,
                    "tenth",
                    0.1f,
                    "weight",
                    2500.5,
                    "urgent",
                    true,
                    "color",
                    "blue",
                    "digits",
                    "2",
                    "quote",
                    "it's",
                    "code",
                    "_a%\\",
                    "face",
                    "a\uD83D\uDE00b",
                    "lines",
                    "a\nb",
                    "größe",
                    1,
                    "$_1",
                    1,
                    "empty",
                    null)
            .envelope();

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"", " ", "\t\r\n"})
    void nothingButWhiteSpaceMeansNoSelector(String text) {
        assertThat(Selector.parse(text)).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUE",
                "urgent",
                "urgent = tRuE aNd NoT fAlSe",
                "\fage\t=\r\n17",
                "größe = $_1",
                "quote = 'it''s'",
                "color <> ''",
                "Color IS NULL",
                "empty IS NULL",
                "age IS NOT NULL",
                "age = 0x11 AND age = 021 AND age = 0b10001 AND age = +17L AND age = 1_7",
                "age = 17. AND age = 1.7E1 AND age = .17e+2 AND age = 17f AND age = 17d AND age = 0x1.1p4",
                "big = 5000000000",
                "-9223372036854775808 < 9223372036854775807",
                "tenth = 0.1f AND tenth <> 0.1",
                "tiny * small = 6",
                "age / 2 = 8 AND age / 2.0 = 8.5",
                "2147483647 + 1 < 0 AND 2147483647 + 1L > 0",
                "1 + 2 * 3 = 7 AND (1 + 2) * 3 = 9",
                "8 - 4 - 2 = 8 / 2 / 2",
                "- -age = 17 AND 1 - -1 = 2",
                "weight / 0 > big",
                "TRUE OR FALSE AND FALSE",
                "NOT age = 1",
                "age BETWEEN 17 AND 17",
                "age NOT BETWEEN 19 AND 15",
                "age NOT BETWEEN missing AND 15",
                "color IN ('red', 'blue')",
                "color NOT IN ('Blue')",
                "color LIKE 'b%' AND color LIKE 'b_ue' AND color LIKE '%l%u%' AND color LIKE 'blue%%'",
                "code LIKE '\\_a\\%\\\\' ESCAPE '\\'",
                "code LIKE '%\\'",
                "face LIKE 'a_b'",
                "lines LIKE 'a_b'",
                "missing = 1 OR TRUE",
                "JMSType = 'car' AND JMSPriority = 4 AND JMSDeliveryMode = 'PERSISTENT' AND JMSCorrelationID IS NULL",
                "JMSTimestamp = 1000 AND JMSExpiration = 1500 AND JMSDeliveryTime = 1020",
                "JMSMessageID = 'ID:00000000-0000-0001-0000-000000000002'",
                "JMSRedelivered AND JMSXDeliveryCount = 2 AND JMSXUserID = 'alice'",
                "JMS_MSMQ_Class = 0 AND JMS_MSMQ_DestinationQueue = 'orders'"
            })
    void isTrue(String text) {
        assertThat(valueOf(text)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FALSE",
                "color = 'Blue'",
                "color = 'blue '",
                "digits > 1",
                "digits = 2",
                "digits <> 2",
                "urgent = 1",
                "color >= color",
                "0.0 / 0 = 0.0 / 0",
                "age BETWEEN 19 AND 15",
                "age BETWEEN missing AND 15",
                "color NOT BETWEEN 1 AND 2",
                "age IN ('17')",
                "age NOT IN ('17')",
                "age NOT LIKE '17'",
                "age LIKE '17'",
                "color LIKE 'b.*'",
                "color LIKE 'blu%ue'",
                "color LIKE ''",
                "face LIKE 'a__b'",
                "color LIKE 'blu!_' ESCAPE '!'",
                "missing = 1 AND FALSE"
            })
    void isFalse(String text) {
        assertThat(valueOf(text)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "missing",
                "missing = missing",
                "empty <> 1",
                "missing + 1 > 0",
                "-missing < 0",
                "missing IN ('a')",
                "missing NOT IN ('a')",
                "missing LIKE '%'",
                "missing NOT LIKE 'a'",
                "age BETWEEN missing AND 19",
                "missing AND TRUE",
                "missing OR FALSE",
                "age / 0 = 1",
                "digits + 1 = 3",
                "color"
            })
    void isUnknown(String text) {
        assertThat(valueOf(text)).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            a = 'x' AND ( OR )      ; position 15: expected a name, a value or (
            a = 'x                  ; position 5: this string has no closing quote
            (a = 1                  ; but found the end
            a = 1 b                 ; expected an operator or the end
            a = b = c               ; expected an operator or the end
            a == 1                  ; write = for equality
            a != 1                  ; write <> or NOT
            a && b                  ; write AND
            a = "x"                 ; a string takes single quotes
            a = ‘x’                 ; U+2018
            a.b = 1                 ; must be a Java identifier
            a = NULL                ; write IS NULL
            a IS 1                  ; expected NULL
            a NOT b                 ; expected BETWEEN, IN or LIKE
            escape = 1              ; expected a name
            1 + 1                   ; expected a condition but found a number
            'a' < 'b'               ; expected a number but found a string
            1 = 'a'                 ; expected a number but found a string
            a > TRUE                ; expected a number but found a condition
            a BETWEEN 'a' AND 'b'   ; expected a number but found a string
            JMSDeliveryMode = 2     ; expected a string but found a number
            JMSPriority LIKE '4'    ; expected a string but found a number
            a IN ()                 ; expected a string
            a IN (1)                ; expected a string
            a LIKE b                ; expected a string
            a LIKE 'x' ESCAPE '!!'  ; exactly one character
            a LIKE 'x!' ESCAPE '!'  ; ends with its escape character
            a = 9223372036854775808 ; is not a number
            a = 1e999               ; is not a number
            a = 09                  ; is not a number
            a = 1_                  ; is not a number
            XPATH '//a'             ; cannot read the body
            REGEX('a', b)           ; another broker's extension
            AMQPriority > 4         ; use JMSPriority
            JMS_MSMQ_Clas = 0       ; the nearest is JMS_MSMQ_Class
            """)
    void aBadSelectorIsRefusedWithItsCause(String text, String cause) {
        assertRefused(text, cause);
    }

    @Test
    void aRefusalCannotStartALogLine() {
        assertRefused("a =\n\u001b[2J", "'a =\\u000a\\u001b[2J'");
    }

    @Test
    void aCorrelationIdSetAsBytesIsSelectedAsText() {
        Envelope reply = new Sample("é1".getBytes(StandardCharsets.UTF_8), Map.of()).envelope();
        assertThat(Selector.parse("JMSCorrelationID = 'é1'").matches(reply, 1)).isTrue();
    }

    @Test
    void anEqualityThatEveryMatchMeetsIsOfferedToTheIndexes() {
        Selector selector = Selector.parse("age > 1 AND (color = 'blue' AND 'x' = JMSCorrelationID)");
        assertThat(selector.lookup()).isEqualTo(new Lookup(Lookup.Field.CORRELATION_ID, "x"));
        assertThat(selector.equality()).isEqualTo(new Selector.Equality("color", "blue"));
        assertThat(Selector.parse("JMSMessageID = 'ID:1'").lookup())
                .isEqualTo(new Lookup(Lookup.Field.MESSAGE_ID, "ID:1"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JMSCorrelationID = 'x' OR a = 1",
                "NOT JMSCorrelationID = 'x'",
                "JMSMessageID <> 'x'",
                "JMSCorrelationID = a",
                "JMSXDeliveryCount = 2",
                "JMSRedelivered = TRUE"
            })
    void nothingElseIsOfferedToTheIndexes(String text) {
        assertThat(Selector.parse(text).lookup()).isNull();
        assertThat(Selector.parse(text).equality()).isNull();
    }

    static void assertRefused(String text, String cause) {
        assertThatExceptionOfType(Refusal.class)
                .isThrownBy(() -> Selector.parse(text))
                .withMessageContaining(cause)
                .matches(refusal -> refusal.code() == ErrorCode.BAD_SELECTOR);
    }

    private static Boolean valueOf(String text) {
        return valueOf(text, MESSAGE);
    }

    /** Returns null for unknown, which matches neither as it stands nor negated. */
    static Boolean valueOf(String text, Envelope message) {
        if (Selector.parse(text).matches(message, 2)) {
            return true;
        }
        return Selector.parse("NOT (" + text + ")").matches(message, 2) ? Boolean.FALSE : null;
    }
}
