package io.waybill.jms;

import io.waybill.Admin;
import io.waybill.QueueInfo;
import io.waybill.QueueSettings;
import io.waybill.admin.AuditEntry;
import io.waybill.admin.BranchDetail;
import io.waybill.admin.BranchInfo;
import io.waybill.admin.ClusterInfo;
import io.waybill.admin.DeadLetterGroup;
import io.waybill.admin.LinkAdmin;
import io.waybill.admin.MessagePage;
import io.waybill.admin.ProgressListener;
import io.waybill.admin.QueueDetail;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Selection;
import io.waybill.admin.Statistics;
import io.waybill.admin.Tally;
import io.waybill.admin.Timeline;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.protocol.BranchId;
import io.waybill.protocol.Connector;
import io.waybill.protocol.Operation;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Administration over the protocol seam, so that it is the same embedded and remote. */
public final class WaybillAdmin implements Admin {
    private final Operator operator;
    private final Surveys surveys;
    private final Consumer<AutoCloseable> onClose;

    /** Connects. {@code onClose} is told when the connection has closed. */
    public WaybillAdmin(
            Connector connector,
            @Nullable String user,
            @Nullable String password,
            ClientOptions options,
            Consumer<AutoCloseable> onClose)
            throws JMSException {
        this.operator = new Operator(new Link(connector, user, password, loss -> {}));
        this.surveys = new Surveys(operator, options.messages());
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
    public List<QueueStatus> queueStatuses() throws JMSException {
        return operator.ask(new Operation.ListStatuses());
    }

    @Override
    public QueueDetail queueDetail(String name) throws JMSException {
        return operator.ask(new Operation.Describe(named(name)));
    }

    @Override
    public void dropConsumer(String queue, long consumer) throws JMSException {
        operator.run(new Operation.DropConsumer(named(queue), consumer));
    }

    @Override
    public Statistics statistics() throws JMSException {
        return operator.ask(new Operation.ReadStatistics());
    }

    @Override
    public MessagePage browse(String queue, @Nullable String selector, long position, int limit) throws JMSException {
        return surveys.browse(named(queue), selector == null ? "" : selector, position, limit);
    }

    @Override
    public Timeline track(String id, ProgressListener progress) throws JMSException {
        return surveys.track(id, progress);
    }

    @Override
    public List<DeadLetterGroup> deadLetters(@Nullable String queue, ProgressListener progress) throws JMSException {
        if (queue != null) {
            return surveys.deadLetters(List.of(queueDetail(queue).status()), progress);
        }
        List<QueueStatus> queues = new ArrayList<>(queueStatuses());
        queues.removeIf(status -> status.purpose() != QueueStatus.Purpose.DEAD_LETTERS);
        return surveys.deadLetters(queues, progress);
    }

    @Override
    public Tally replay(Selection selection, @Nullable String to, ProgressListener progress) throws JMSException {
        return shift(Operation.Verb.REPLAY, selection, to == null ? "" : target(to), progress);
    }

    @Override
    public Tally move(Selection selection, String to, ProgressListener progress) throws JMSException {
        return shift(Operation.Verb.MOVE, selection, target(to), progress);
    }

    @Override
    public Tally discard(Selection selection, ProgressListener progress) throws JMSException {
        return shift(Operation.Verb.DISCARD, selection, "", progress);
    }

    /** An empty name would cross the seam as none, and send each message to its own destination. */
    private static String target(String name) throws JMSException {
        if (named(name).isEmpty()) {
            throw JmsErrors.translate(
                    new Refusal(ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME, "The name of the target queue is empty."));
        }
        return name;
    }

    private Tally shift(Operation.Verb verb, Selection selection, String to, ProgressListener progress)
            throws JMSException {
        return Shifting.run(
                operator,
                verb,
                selection,
                to,
                new Headway(progress, queue(selection.queue()).messages()));
    }

    @Override
    public List<BranchInfo> branches() throws JMSException {
        return operator.ask(new Operation.ListBranches());
    }

    @Override
    public BranchDetail branch(String xid) throws JMSException {
        return operator.ask(new Operation.DescribeBranch(branchId(xid)));
    }

    @Override
    public void commitBranch(String xid) throws JMSException {
        operator.run(new Operation.Decide(branchId(xid), true));
    }

    @Override
    public void rollbackBranch(String xid) throws JMSException {
        operator.run(new Operation.Decide(branchId(xid), false));
    }

    @Override
    public void forgetBranch(String xid) throws JMSException {
        operator.run(new Operation.Forget(branchId(xid)));
    }

    private static BranchId branchId(String xid) throws JMSException {
        try {
            return BranchId.parse(xid);
        } catch (Refusal bad) {
            throw JmsErrors.translate(bad);
        }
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

    @Override
    public LinkAdmin links() {
        return new WaybillLinkAdmin(operator);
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
