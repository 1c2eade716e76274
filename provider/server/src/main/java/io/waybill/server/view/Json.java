package io.waybill.server.view;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.jr.ob.JSON;
import io.waybill.error.Text;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes maps, lists and values as one line of printable ASCII, with bytes in Base64. */
public final class Json {
    private static final JSON WRITER = JSON.builder(JsonFactory.builder()
                    .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .build())
            .enable(JSON.Feature.WRITE_NULL_PROPERTIES)
            .build();

    private Json() {}

    public static String write(Object value) {
        try {
            return Text.printable(WRITER.asString(value));
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }
}
