package io.waybill.jms;

import io.waybill.Admin;
import io.waybill.QueueInfo;
import io.waybill.QueueSettings;
import io.waybill.admin.AuditEntry;
import io.waybill.admin.ClusterInfo;
import io.waybill.protocol.Connector;
import io.waybill.protocol.Operation;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Administration over the protocol seam, so that it is the same embedded and remote. */
public final class WaybillAdmin implements Admin {
    private final Operator operator;
    private final Consumer<AutoCloseable> onClose;

    /** Connects. {@code onClose} is told when the connection has closed. */
    public WaybillAdmin(
            Connector connector, @Nullable String user, @Nullable String password, Consumer<AutoCloseable> onClose)
            throws JMSException {
        this.operator = new Operator(new Link(connector, user, password, loss -> {}));
        this.onClose = onClose;
    }

    @Override
    public void createQueue(String name, QueueSettings settings) throws JMSException {
        operator.call(new Request.CreateQueue(named(name), Objects.requireNonNull(settings, "settings")));
    }

    @Override
    public void configureQueue(String name, QueueSettings settings) throws JMSException {
        operator.call(new Request.ConfigureQueue(named(name), Objects.requireNonNull(settings, "settings")));
    }

    @Override
    public QueueInfo queue(String name) throws JMSException {
        return ((Reply.Queues) operator.call(new Request.ListQueues(named(name))))
                .queues()
                .get(0);
    }

    @Override
    public List<QueueInfo> listQueues() throws JMSException {
        return ((Reply.Queues) operator.call(new Request.ListQueues(null))).queues();
    }

    @Override
    public long purgeQueue(String name) throws JMSException {
        return ((Reply.Count) operator.call(new Request.PurgeQueue(named(name)))).value();
    }

    @Override
    public void deleteQueue(String name) throws JMSException {
        operator.call(new Request.DeleteQueue(named(name)));
    }

    @Override
    public void pauseQueue(String name) throws JMSException {
        operator.run(new Operation.Pause(named(name), true));
    }

    @Override
    public void resumeQueue(String name) throws JMSException {
        operator.run(new Operation.Pause(named(name), false));
    }

    @Override
    public List<AuditEntry> auditLog() throws JMSException {
        return operator.ask(new Operation.ReadAudit());
    }

    @Override
    public ClusterInfo cluster() throws JMSException {
        return operator.ask(new Operation.DescribeCluster());
    }

    @Override
    public void addNode(String name, String address) throws JMSException {
        operator.run(new Operation.ChangeCluster(
                Operation.ChangeCluster.Kind.ADD,
                Objects.requireNonNull(name, "name"),
                Objects.requireNonNull(address, "address")));
    }

    @Override
    public void removeNode(String name) throws JMSException {
        operator.run(new Operation.ChangeCluster(
                Operation.ChangeCluster.Kind.REMOVE, Objects.requireNonNull(name, "name"), ""));
    }

    @Override
    public String handOver(@Nullable String node) throws JMSException {
        return HandOver.to(node == null ? "" : node, operator);
    }

    @Override
    public long backup(OutputStream out) throws JMSException, IOException {
        try (RunningBackup backup = new RunningBackup(operator)) {
            return backup.copyTo(Objects.requireNonNull(out, "out"));
        }
    }

    private static String named(String name) throws JMSException {
        return SessionFactories.name(name, "queue");
    }

    @Override
    public void close() {
        if (operator.close()) {
            onClose.accept(this);
        }
    }
}
