package io.waybill.jms;

import io.waybill.protocol.Operation;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Shapes;
import jakarta.jms.JMSException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Puts operations to a queue manager over one connection. Safe for several threads. */
final class Operator {
    private final Link link;
    private final AtomicBoolean closed = new AtomicBoolean();

    Operator(Link link) {
        this.link = link;
    }

    Reply call(Request request) throws JMSException {
        if (closed.get()) {
            throw Rules.closed("administration connection");
        }
        return link.call(request);
    }

    <R> R ask(Operation<R> operation) throws JMSException {
        Reply.Result result = (Reply.Result) call(new Request.Administer(operation));
        return Objects.requireNonNull(Shapes.decodeResult(operation, result.bytes()));
    }

    void run(Operation<Void> operation) throws JMSException {
        call(new Request.Administer(operation));
    }

    /** Returns whether this call was the one that closed it. */
    boolean close() {
        boolean first = closed.compareAndSet(false, true);
        if (first) {
            link.close(CompletableFuture.completedFuture(null));
        }
        return first;
    }
}
