package io.waybill.jms;

import io.waybill.admin.ProgressListener;
import io.waybill.error.ErrorCode;
import jakarta.jms.JMSException;
import java.util.Objects;

/** Reports the progress of an operation that has many steps, and ends it between two of them on an interrupt. */
final class Headway {
    private final ProgressListener listener;
    private long total;
    private long examined;

    Headway(ProgressListener listener, long total) {
        this.listener = Objects.requireNonNull(listener, "progress");
        this.total = total;
    }

    /** Notes that the same messages are to be read once more. */
    void again() {
        examined = total;
        total *= 2;
    }

    void advance(long messages) throws JMSException {
        examined = Math.min(total, examined + messages);
        listener.advanced(examined, total);
        if (Thread.currentThread().isInterrupted()) {
            throw new JMSException(
                    "The thread was interrupted. The steps before that have taken effect.",
                    ErrorCode.INTERRUPTED.name());
        }
    }
}
