package io.waybill.jms;

import io.waybill.protocol.Operation;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.OutputStream;

/** A snapshot that the queue manager holds for this client until it is closed. */
final class RunningBackup implements AutoCloseable {
    private final Operator operator;
    private final long id;

    RunningBackup(Operator operator) throws JMSException {
        this.operator = operator;
        this.id = operator.ask(new Operation.BeginBackup());
    }

    long copyTo(OutputStream out) throws JMSException, IOException {
        long bytes = 0;
        for (long index = 0; ; index++) {
            byte[] part = operator.ask(new Operation.ReadBackup(id, index));
            if (part.length == 0) {
                out.flush();
                return bytes;
            }
            out.write(part);
            bytes += part.length;
        }
    }

    @Override
    public void close() {
        try {
            operator.run(new Operation.EndBackup(id));
        } catch (JMSException ignored) {
            // It has ended already, or will for not being read. What was copied is none the worse.
        }
    }
}
