package io.waybill.engine;

import io.waybill.QueueSettings;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.security.Right;
import io.waybill.security.Rights;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Resolves the names that clients use into queues, under their rights, and creates queues on first use. */
final class Directory {
    private final Catalogue catalogue;
    private final Rights rights;
    private final String ownName;
    private final boolean autoCreate;
    private final Peers peers;
    private final DistributionLists lists;

    /** The queues that the request in {@link #creatingNoQueueIfRefused} has created, or null outside it. */
    private @Nullable List<MessageQueue> provisional;

    Directory(Catalogue catalogue, Rights rights, Peers peers, DistributionLists lists, Settings settings) {
        this.catalogue = catalogue;
        this.rights = rights;
        this.ownName = settings.get(Setting.NAME);
        this.autoCreate = settings.get(Setting.AUTO_CREATE);
        this.peers = peers;
        this.lists = lists;
    }

    boolean allows(@Nullable String user, Right right, String name) {
        // A temporary destination's name cannot be guessed: whoever was told it may send to it.
        return (right != Right.ADMINISTER && right != Right.CONNECTOR && name.startsWith(PathName.TEMPORARY_PREFIX))
                || rights.allow(user, right, name)
                || rights.allowRoles(peers.rolesOf(user), right, name);
    }

    void require(@Nullable String user, Right right, String name) {
        require(user, right, name, name);
    }

    void require(@Nullable String user, Right right, Remote remote) {
        if (!remote.isTemporary() || right == Right.CONNECTOR) {
            require(user, right, remote.rightName());
        }
    }

    /** The refusal repeats the client's spelling, so that it does not give away the name of a queue. */
    void require(@Nullable String user, Right right, String name, String spelt) {
        if (!allows(user, right, name)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_ACCESS_DENIED,
                    "The user " + Text.quote(String.valueOf(user)) + " lacks the right '"
                            + right.name().toLowerCase(Locale.ROOT) + "' on " + Text.quote(spelt) + ".");
        }
    }

    /** Refuses a user who may not read every topic that a subscription can take. */
    void requireReader(@Nullable String user, String topic) {
        require(user, Right.RECEIVE, TopicPattern.asGlob(topic));
    }

    /** Parses the name of a queue of this queue manager. */
    PathName local(String name) {
        PathName path = PathName.parse(name);
        String machine = path.machine();
        if (machine != null && !machine.equalsIgnoreCase(ownName)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_MACHINE_NOT_FOUND,
                    Text.quote(name) + " is on the queue manager " + Text.quote(machine) + ", which is not this one"
                            + (ownName.isEmpty() ? "" : " (" + Text.quote(ownName) + ")")
                            + ". A queue of another queue manager can only be sent to.");
        }
        return path;
    }

    /** Returns the queue that a path names, or whose journal it names, or null. */
    @Nullable
    MessageQueue find(PathName path) {
        MessageQueue queue = path.ignoresCase() ? null : catalogue.named(path.queue());
        if (queue == null && (path.ignoresCase() || path.kind() == PathName.Kind.JOURNAL)) {
            List<MessageQueue> matches = catalogue.namedIgnoringCase(path.queue());
            if (matches.size() > 1) {
                throw new Refusal(
                        ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME,
                        "A path name ignores case, and both " + Text.quote(matches.get(0).name) + " and "
                                + Text.quote(matches.get(1).name) + " match. Use the plain name.");
            }
            queue = matches.isEmpty() ? null : matches.get(0);
        }
        return queue;
    }

    /** Finds a queue for a client, which hears of several matches only if it has the right on each. */
    @Nullable
    MessageQueue find(@Nullable String user, Right right, PathName path, String spelt) {
        try {
            return find(path);
        } catch (Refusal ambiguous) {
            catalogue.namedIgnoringCase(path.queue()).forEach(match -> require(user, right, match.name, spelt));
            throw ambiguous;
        }
    }

    /** Returns a queue that exists. */
    MessageQueue existing(@Nullable String user, Right right, String name) {
        return resolve(user, right, name, false);
    }

    /** Returns a queue, which this use creates if need be. */
    MessageQueue use(@Nullable String user, Right right, String name) {
        return resolve(user, right, name, autoCreate);
    }

    private MessageQueue resolve(@Nullable String user, Right right, String name, boolean create) {
        MessageQueue queue = catalogue.named(name);
        if (queue == null) {
            PathName path = local(name);
            queue = find(user, right, path, name);
            if (queue == null) {
                require(user, right, path.queue(), name);
                if (!create || path.kind() != PathName.Kind.PLAIN) {
                    throw notFound(name);
                }
                ForeignNames.checkQueue(path.queue());
                require(user, Right.CREATE, path.queue());
                return createOnFirstUse(path.queue());
            }
            if (path.kind() == PathName.Kind.JOURNAL) {
                require(user, right, queue.name + PathName.JOURNAL_SUFFIX, name);
                return catalogue.journalOf(queue);
            }
        }
        require(user, right, queue.name, name);
        return queue;
    }

    private MessageQueue createOnFirstUse(String name) {
        MessageQueue queue = catalogue.create(name, MessageQueue.Role.APPLICATION, QueueSettings.DEFAULTS);
        if (provisional != null) {
            provisional.add(queue);
        }
        return queue;
    }

    /** Runs a request that refuses before it uses its queues. Those it created then go in the same batch, unseen. */
    <T> T creatingNoQueueIfRefused(Supplier<T> request) {
        List<MessageQueue> created = new ArrayList<>();
        provisional = created;
        try {
            return request.get();
        } catch (Refusal refusal) {
            for (MessageQueue queue : created) {
                catalogue.markDeleted(queue);
                catalogue.dropIfFinished(queue);
            }
            throw refusal;
        } finally {
            provisional = null;
        }
    }

    /** Returns a queue that the user may send to. */
    MessageQueue target(@Nullable String user, String name) {
        return writable(use(user, Right.SEND, name));
    }

    /** Returns the queue for a forwarded message. One that is missing is not found, whoever may not create it. */
    MessageQueue forForwarded(@Nullable String sender, String name) {
        return resolve(
                sender,
                Right.SEND,
                name,
                autoCreate
                        && (catalogue.named(name) != null
                                || allows(sender, Right.CREATE, local(name).queue())));
    }

    /** Returns the queue of another queue manager that a name stands for, or null if it is a local one. */
    @Nullable
    Remote remote(String name) {
        PathName path = catalogue.named(name) != null ? null : PathName.parse(name);
        String machine = path == null ? null : path.machine();
        if (path == null || machine == null || machine.equalsIgnoreCase(ownName)) {
            return null;
        }
        if (path.kind() != PathName.Kind.PLAIN && !path.queue().startsWith(PathName.TEMPORARY_PREFIX)) {
            throw notWritable(name);
        }
        return Remote.of(peers.canonical(machine), path);
    }

    /** Returns whether a send to this name would go, at least in part, to another queue manager. */
    boolean leaves(String name) {
        try {
            return catalogue.named(name) == null
                    && (PathName.isList(name) ? members(name) : List.of(name))
                            .stream().anyMatch(member -> remote(member) != null);
        } catch (Refusal illegal) {
            return false;
        }
    }

    /** Returns the outgoing queue that leads to a remote one. */
    Parcel.Placement way(Remote remote) {
        String hop = peers.nextHop(remote.manager());
        if (hop == null) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_MACHINE_NOT_FOUND,
                    "There is no peer or route for the queue manager " + Text.quote(remote.manager()) + " of "
                            + Text.quote(remote.formatName())
                            + ". Add one with 'peer set', or use the plain name for a local queue.");
        }
        return new Parcel.Placement(catalogue.outgoing(hop), null, remote);
    }

    /** Returns where a user's message for one queue, local or remote, goes first. */
    Parcel.Placement placement(@Nullable String user, String name) {
        Remote remote = remote(name);
        if (remote == null) {
            return new Parcel.Placement(target(user, name), null, null);
        }
        require(user, Right.SEND, remote);
        return way(remote);
    }

    /** Returns the queue that an operator's setting names, and creates it if need be. */
    MessageQueue operatorsTarget(String name) {
        PathName path = local(name);
        MessageQueue queue = find(path);
        if (queue == null && (!autoCreate || path.kind() != PathName.Kind.PLAIN)) {
            throw notFound(name);
        }
        return queue != null
                ? writable(queue)
                : catalogue.create(path.queue(), MessageQueue.Role.APPLICATION, QueueSettings.DEFAULTS);
    }

    static MessageQueue writable(MessageQueue queue) {
        if (queue.role != MessageQueue.Role.APPLICATION && queue.role != MessageQueue.Role.TEMPORARY) {
            throw notWritable(queue.name);
        }
        return queue;
    }

    private static Refusal notWritable(String name) {
        return new Refusal(
                ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                "Only the queue manager writes to " + Text.quote(name) + ". It cannot be sent to.");
    }

    /** Returns each queue that a destination's name stands for, once. */
    List<Parcel.Placement> targets(@Nullable String user, String name) {
        if (catalogue.named(name) != null || !PathName.isList(name)) {
            return List.of(placement(user, name));
        }
        Set<Parcel.Placement> targets = new LinkedHashSet<>();
        for (String member : members(name)) {
            targets.add(placement(user, member));
        }
        return List.copyOf(targets);
    }

    private List<String> members(String name) {
        List<String> members = new ArrayList<>();
        for (String item : name.split(",", -1)) {
            String list = PathName.distributionList(item.strip());
            List<String> listed = list == null ? List.of(item.strip()) : lists.members(list);
            if (listed.isEmpty()) {
                throw new Refusal(
                        ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND,
                        "There is no distribution list " + Text.quote(item)
                                + ". Define it with 'list set', or with the setting 'list.NAME'.");
            }
            members.addAll(listed);
        }
        return members;
    }

    static Refusal notFound(String name) {
        String advice = name.startsWith(PathName.TEMPORARY_PREFIX)
                ? "It was temporary, and has been deleted or its connection has ended."
                : "Create it first.";
        return new Refusal(ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND, Text.quote(name) + " does not exist. " + advice);
    }
}
