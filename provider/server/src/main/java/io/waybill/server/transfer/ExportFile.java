package io.waybill.server.transfer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.jr.ob.JSON;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/**
 * A file of JSON objects, read one at a time and as often as need be.
 *
 * @param name what errors call it
 */
public record ExportFile(Path path, String name) {
    /** A body is held in memory several times over on its way. */
    private static final int LONGEST_STRING =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 10);

    private static final JsonFactory PARSERS = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(LONGEST_STRING)
                    .maxNameLength(LONGEST_STRING)
                    .build())
            .build();

    /** Takes one object. It refuses it with an {@link IllegalArgumentException} or a {@link JMSException}. */
    interface Action {
        void accept(Map<?, ?> object) throws JMSException;
    }

    /** Stops at the first object that is malformed or refused, with an exception that names its line. */
    void forEach(Action action) throws IOException, JMSException {
        try (JsonParser parser = PARSERS.createParser(SavedText.open(path))) {
            int line = 0;
            try {
                while (parser.nextToken() != null) {
                    line = parser.currentTokenLocation().getLineNr();
                    if (parser.currentToken() != JsonToken.START_OBJECT) {
                        throw new IllegalArgumentException("Each line must be one JSON object, in braces.");
                    }
                    action.accept(JSON.std.mapFrom(parser));
                    line = 0;
                }
            } catch (JsonProcessingException malformed) {
                int at = line != 0 ? line : parser.currentLocation().getLineNr();
                throw new IllegalArgumentException(place(at) + explain(malformed), malformed);
            } catch (IllegalArgumentException bad) {
                throw new IllegalArgumentException(place(line) + Sentences.of(bad), bad);
            } catch (JMSException refused) {
                throw new JMSException(place(line) + Sentences.of(refused), refused.getErrorCode(), refused);
            }
        }
    }

    private String place(int line) {
        return name + ", line " + line + ": ";
    }

    private static String explain(JsonProcessingException malformed) {
        String problem = malformed.getOriginalMessage();
        if (problem.contains("CTRL-CHAR, code 0)")) {
            return "This is not UTF-8 text. Save the file as UTF-8.";
        } else if (malformed instanceof JsonEOFException || problem.startsWith("Unexpected end-of-input")) {
            return "The file ends in the middle of this message.";
        } else if (malformed instanceof StreamConstraintsException && problem.contains("String value length")) {
            return "A string is over " + LONGEST_STRING + " characters, a tenth of Java's heap. Raise it with -Xmx.";
        }
        return "This is not JSON: "
                + problem.replaceFirst("(?s)(: enable `|: maybe a | \\(for | \\(start marker ).*", "") + ".";
    }
}
