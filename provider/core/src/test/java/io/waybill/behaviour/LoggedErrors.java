package io.waybill.behaviour;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what Waybill logs as an error until it is closed. */
public final class LoggedErrors extends Handler implements AutoCloseable {
    private final Logger logger = Logger.getLogger("io.waybill");
    private final List<String> lines = new CopyOnWriteArrayList<>();

    public LoggedErrors() {
        logger.addHandler(this);
    }

    public List<String> lines() {
        return lines;
    }

    @Override
    public void publish(LogRecord record) {
        if (record.getLevel().equals(Level.SEVERE)) {
            lines.add(record.getMessage());
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
    }
}
