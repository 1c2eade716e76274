package io.waybill.server.console;

import com.fasterxml.jackson.jr.ob.JSON;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON object that a call carries. A value that is left out is empty, 0 or false. */
record Arguments(Map<String, Object> values) {
    private static final int LONGEST_BYTES = 256 << 10;

    static Arguments of(HttpExchange exchange) throws IOException {
        // A form cannot send this type, and another origin's script cannot without asking first.
        if (!Gate.header(exchange, "Content-Type").matches("application/json\\s*(;.*)?")) {
            throw new Rejection(415, "Send application/json.");
        }
        byte[] body = exchange.getRequestBody().readNBytes(LONGEST_BYTES + 1);
        if (body.length > LONGEST_BYTES) {
            throw new Rejection(413, "A request may have 256 KiB.");
        }
        Map<String, Object> values = parse(body);
        if (values == null) {
            throw new Rejection(400, "The request is not a JSON object.");
        }
        return new Arguments(values);
    }

    private static @Nullable Map<String, Object> parse(byte[] body) {
        try {
            return JSON.std.mapFrom(body);
        } catch (IOException garbled) {
            return null;
        }
    }

    String text(String key) {
        if (values.getOrDefault(key, "") instanceof String text) {
            return text;
        }
        throw new Rejection(400, "'" + key + "' must be text.");
    }

    /** A number may come as text, since JavaScript's own cannot hold every long. */
    long number(String key) {
        try {
            return Long.parseLong(String.valueOf(values.getOrDefault(key, 0)));
        } catch (NumberFormatException bad) {
            throw new Rejection(400, "'" + key + "' must be a whole number.");
        }
    }

    int count(String key) {
        long number = number(key);
        if (number != (int) number) {
            throw new Rejection(400, "'" + key + "' is too large.");
        }
        return (int) number;
    }

    boolean flag(String key) {
        if (values.getOrDefault(key, false) instanceof Boolean flag) {
            return flag;
        }
        throw new Rejection(400, "'" + key + "' must be true or false.");
    }
}
