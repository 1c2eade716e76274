package io.waybill.engine;

import io.waybill.QueueInfo;
import io.waybill.QueueSettings;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.security.Right;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Creates, configures, lists, purges and deletes queues for an operator. */
final class Administration {
    private final Catalogue catalogue;
    private final Directory directory;
    private final Sweeps sweeps;
    private final Backlog backlog;
    private final Runnable recheckSenders;
    private final Peers peers;

    Administration(
            Catalogue catalogue,
            Directory directory,
            Sweeps sweeps,
            Backlog backlog,
            Peers peers,
            Runnable recheckSenders) {
        this.peers = peers;
        this.catalogue = catalogue;
        this.directory = directory;
        this.sweeps = sweeps;
        this.backlog = backlog;
        this.recheckSenders = recheckSenders;
    }

    /** Refuses a name or settings that no application queue can have, and returns the path. */
    static PathName check(PathName path, QueueSettings settings) {
        if (path.kind() != PathName.Kind.PLAIN) {
            throw PathName.illegal(path.queue(), "System queues, journals and subscriptions are not created by name.");
        }
        check(settings);
        return path;
    }

    private static void check(QueueSettings settings) {
        String deadLetterQueue = settings.deadLetterQueue();
        if (deadLetterQueue != null && PathName.parse(deadLetterQueue).kind() != PathName.Kind.PLAIN) {
            throw PathName.illegal(deadLetterQueue, "The setting 'deadLetterQueue' names an application's queue.");
        }
    }

    /** Creates or configures a queue that the queue manager's settings declare. */
    void declare(String name, QueueSettings settings) {
        PathName path = directory.local(name);
        MessageQueue queue =
                path.isOutgoing() ? catalogue.outgoing(PathName.peerOf(path.queue())) : directory.find(path);
        if (queue == null) {
            add(path, settings);
        } else if (!queue.settings.equals(settings)) {
            apply(queue, settings);
        }
    }

    void create(@Nullable String user, Request.CreateQueue request) {
        PathName path = check(directory.local(request.name()), request.settings());
        directory.require(user, Right.CREATE, path.queue());
        requireDeadLetterRight(user, request.settings());
        if (directory.find(user, Right.CREATE, path, request.name()) != null) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_QUEUE_EXISTS, "The queue " + Text.quote(request.name()) + " exists already.");
        }
        add(path, request.settings());
    }

    private void add(PathName path, QueueSettings settings) {
        MessageQueue queue = catalogue.create(path.queue(), MessageQueue.Role.APPLICATION, settings);
        if (settings.journal()) {
            catalogue.journalOf(queue);
        }
    }

    void configure(@Nullable String user, Request.ConfigureQueue request) {
        MessageQueue queue = changeable(user, request.name(), "configured");
        check(request.settings());
        if (!Objects.equals(request.settings().deadLetterQueue(), queue.settings.deadLetterQueue())) {
            requireDeadLetterRight(user, request.settings());
        }
        if (queue.role != MessageQueue.Role.APPLICATION && request.settings().journal()) {
            throw new Refusal(ErrorCode.BAD_SETTING, "Only an application's queue can have a journal.");
        }
        apply(queue, request.settings());
    }

    /** Otherwise a queue's dead letters would be a way to write to, or create, any other queue. */
    private void requireDeadLetterRight(@Nullable String user, QueueSettings settings) {
        String name = settings.deadLetterQueue();
        if (name != null) {
            PathName path = directory.local(name);
            MessageQueue queue = directory.find(user, Right.SEND, path, name);
            String resolved = queue == null ? path.queue() : queue.name;
            if (!directory.allows(user, Right.ADMINISTER, resolved)) {
                directory.require(user, Right.SEND, resolved, name);
            }
            if (queue == null) {
                directory.require(user, Right.CREATE, resolved);
            }
        }
    }

    private void apply(MessageQueue queue, QueueSettings settings) {
        queue.settings = settings;
        catalogue.save(queue);
        if (settings.journal()) {
            catalogue.journalOf(queue);
        }
        backlog.touch(queue);
        recheckSenders.run();
    }

    List<QueueInfo> list(@Nullable String user, @Nullable String name) {
        if (name != null) {
            return List.of(directory.existing(user, Right.ADMINISTER, name).info());
        }
        return listed(user).stream().map(MessageQueue::info).toList();
    }

    List<MessageQueue> listed(@Nullable String user) {
        List<MessageQueue> listed = new ArrayList<>();
        for (MessageQueue queue : catalogue.all()) {
            if (queue.durable && !queue.deleted && directory.allows(user, Right.ADMINISTER, queue.name)) {
                listed.add(queue);
            }
        }
        listed.sort(Comparator.comparing(queue -> queue.name));
        return listed;
    }

    CompletableFuture<Reply> purge(@Nullable String user, String name) {
        return sweeps.purge(directory.existing(user, Right.ADMINISTER, name));
    }

    CompletableFuture<Reply> delete(@Nullable String user, String name) {
        MessageQueue queue = changeable(user, name, "deleted");
        Peer peer = queue.role == MessageQueue.Role.OUTGOING ? peers.named(PathName.peerOf(queue.name)) : null;
        if (peer != null && peer.isDirect()) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_SHARING_VIOLATION,
                    Text.quote(name) + " belongs to a peer. Purge it, or remove the peer first.");
        }
        MessageQueue journal = catalogue.named(queue.name + PathName.JOURNAL_SUFFIX);
        recheckSenders.run();
        CompletableFuture<Reply> deleted = sweeps.delete(queue);
        return journal == null || journal.role != MessageQueue.Role.SYSTEM
                ? deleted
                : deleted.thenCombine(sweeps.delete(journal), (first, second) -> Reply.DONE);
    }

    private MessageQueue changeable(@Nullable String user, String name, String verb) {
        MessageQueue queue = directory.existing(user, Right.ADMINISTER, name);
        if (queue.role == MessageQueue.Role.SYSTEM
                || !queue.durable
                || (queue.role == MessageQueue.Role.AWAITING && queue.messages > 0)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                    Text.quote(name) + " is the queue manager's own. It can be purged, but not " + verb + ".");
        }
        return queue;
    }
}
