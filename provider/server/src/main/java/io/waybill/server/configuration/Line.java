package io.waybill.server.configuration;

import io.waybill.error.Text;
import java.nio.file.Path;

/** One {@code key = value} line of a file, counted from 1. */
record Line(Path file, int number, String key, String value) {
    IllegalArgumentException fault(String message) {
        return fault(file, number, message);
    }

    static IllegalArgumentException fault(Path file, int number, String message) {
        return new IllegalArgumentException(Text.printable(file.toString()) + ", line " + number + ": " + message);
    }

    /** Leaves out the value, which may be a password. */
    @Override
    public String toString() {
        return "line " + number + ": " + key;
    }
}
