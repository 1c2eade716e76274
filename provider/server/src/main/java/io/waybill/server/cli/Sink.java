package io.waybill.server.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where an output stream of the process leads. */
enum Sink {
    /** A terminal, which would obey control characters in a message. */
    SCREEN,
    /** A regular file, which can be synced. */
    FILE,
    PIPE;

    private static final int TYPE_BITS = 0xF000;
    private static final int CHARACTER_DEVICE = 0x2000;
    private static final int REGULAR_FILE = 0x8000;

    /**
     * Looks at {@code /dev/stdout} or {@code /dev/stderr}. {@code System.console()} will not do: it is null whenever
     * standard input is redirected. What cannot be looked at counts as a screen, which is the safe mistake.
     */
    static Sink of(String device) {
        try {
            return switch ((int) Files.getAttribute(Path.of(device), "unix:mode") & TYPE_BITS) {
                case CHARACTER_DEVICE -> SCREEN;
                case REGULAR_FILE -> FILE;
                default -> PIPE;
            };
        } catch (IOException | UnsupportedOperationException unknown) {
            return SCREEN;
        }
    }
}
