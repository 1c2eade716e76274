package io.waybill.server.cli;

import io.waybill.error.Text;
import java.io.PrintWriter;

/** The last line of standard error, which progress overwrites. Its lock keeps other output from landing in it. */
final class StatusLine {
    private static final int WIDEST = 79;

    private final PrintWriter err;
    private final boolean visible;
    private int width;

    StatusLine(PrintWriter err, boolean visible) {
        this.err = err;
        this.visible = visible;
    }

    PrintWriter err() {
        return err;
    }

    boolean isVisible() {
        return visible;
    }

    synchronized void show(String text) {
        erase();
        String line = Text.printable(text);
        width = Math.min(line.length(), WIDEST);
        err.append(line, 0, width).flush();
    }

    synchronized void erase() {
        if (width > 0) {
            err.append("\r" + " ".repeat(width) + "\r").flush();
            width = 0;
        }
    }
}
