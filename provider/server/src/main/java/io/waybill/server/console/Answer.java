package io.waybill.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.waybill.admin.ProgressListener;
import io.waybill.server.view.Fields;
import io.waybill.server.view.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers a call in JSON Lines: any number with {@code progress}, and then one with {@code result} or {@code error}.
 * Once the page has hung up a write fails, and that stops the operation between two of its steps.
 */
final class Answer implements ProgressListener {
    private final HttpExchange exchange;
    private boolean begun;

    Answer(HttpExchange exchange) {
        this.exchange = exchange;
    }

    @Override
    public void advanced(long examined, long total) {
        try {
            write(200, "progress", List.of(examined, total));
        } catch (IOException hungUp) {
            throw new UncheckedIOException(hungUp);
        }
    }

    void succeed(@Nullable Object result) throws IOException {
        write(200, "result", result);
    }

    void fail(int status, @Nullable String why) throws IOException {
        write(status, "error", why);
    }

    private void write(int status, String key, @Nullable Object value) throws IOException {
        byte[] line = (Json.write(Collections.singletonMap(key, Fields.plain(value))) + "\n").getBytes(UTF_8);
        if (!begun) {
            begun = true;
            exchange.getResponseHeaders().set("Content-Type", "application/x-ndjson");
            // Or nginx would hold the progress back.
            exchange.getResponseHeaders().set("X-Accel-Buffering", "no");
            exchange.sendResponseHeaders(status, 0);
        }
        exchange.getResponseBody().write(line);
        exchange.getResponseBody().flush();
    }
}
