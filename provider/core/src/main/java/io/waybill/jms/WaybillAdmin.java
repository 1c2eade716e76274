package io.waybill.jms;

import io.waybill.Admin;
import io.waybill.QueueInfo;
import io.waybill.QueueSettings;
import io.waybill.protocol.Connector;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Administration over the protocol seam, so that it is the same embedded and remote. */
public final class WaybillAdmin implements Admin {
    private final Link link;
    private final Consumer<AutoCloseable> onClose;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Connects. {@code onClose} is told when the connection has closed. */
    public WaybillAdmin(
            Connector connector, @Nullable String user, @Nullable String password, Consumer<AutoCloseable> onClose)
            throws JMSException {
        this.link = new Link(connector, user, password, loss -> {});
        this.onClose = onClose;
    }

    @Override
    public void createQueue(String name, QueueSettings settings) throws JMSException {
        call(new Request.CreateQueue(named(name), Objects.requireNonNull(settings, "settings")));
    }

    @Override
    public void configureQueue(String name, QueueSettings settings) throws JMSException {
        call(new Request.ConfigureQueue(named(name), Objects.requireNonNull(settings, "settings")));
    }

    @Override
    public QueueInfo queue(String name) throws JMSException {
        return ((Reply.Queues) call(new Request.ListQueues(named(name))))
                .queues()
                .get(0);
    }

    @Override
    public List<QueueInfo> listQueues() throws JMSException {
        return ((Reply.Queues) call(new Request.ListQueues(null))).queues();
    }

    @Override
    public long purgeQueue(String name) throws JMSException {
        return ((Reply.Count) call(new Request.PurgeQueue(named(name)))).value();
    }

    @Override
    public void deleteQueue(String name) throws JMSException {
        call(new Request.DeleteQueue(named(name)));
    }

    private static String named(String name) throws JMSException {
        return SessionFactories.name(name, "queue");
    }

    private Reply call(Request request) throws JMSException {
        if (closed.get()) {
            throw Rules.closed("administration connection");
        }
        return link.call(request);
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            link.close(CompletableFuture.completedFuture(null));
            onClose.accept(this);
        }
    }
}
