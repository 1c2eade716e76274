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
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Resolves the names that clients use into queues, under their rights, and creates queues on first use. */
final class Directory {
    private final Catalogue catalogue;
    private final Rights rights;
    private final String ownName;
    private final boolean autoCreate;
    private final Map<String, List<String>> lists = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Directory(Catalogue catalogue, Rights rights, Settings settings) {
        this.catalogue = catalogue;
        this.rights = rights;
        this.ownName = settings.get(Setting.NAME);
        this.autoCreate = settings.get(Setting.AUTO_CREATE);
        lists.putAll(settings.members(Setting.DISTRIBUTION_LIST));
    }

    boolean allows(@Nullable String user, Right right, String name) {
        // A temporary destination's name cannot be guessed: whoever was told it may send to it.
        return (right != Right.ADMINISTER && right != Right.CONNECTOR && name.startsWith(PathName.TEMPORARY_PREFIX))
                || rights.allow(user, right, name);
    }

    void require(@Nullable String user, Right right, String name) {
        require(user, right, name, name);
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
                            + ". Use the plain name for a local queue.");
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
                return catalogue.create(path.queue(), MessageQueue.Role.APPLICATION, QueueSettings.DEFAULTS);
            }
            if (path.kind() == PathName.Kind.JOURNAL) {
                require(user, right, queue.name + PathName.JOURNAL_SUFFIX, name);
                return catalogue.journalOf(queue);
            }
        }
        require(user, right, queue.name, name);
        return queue;
    }

    /** Returns a queue that the user may send to. */
    MessageQueue target(@Nullable String user, String name) {
        return writable(use(user, Right.SEND, name));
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
        if (queue.role == MessageQueue.Role.SYSTEM || queue.role == MessageQueue.Role.SUBSCRIPTION) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                    "Only the queue manager writes to " + Text.quote(queue.name) + ". It cannot be sent to.");
        }
        return queue;
    }

    /** Returns each queue that a destination's name stands for, once. */
    List<MessageQueue> targets(@Nullable String user, String name) {
        if (catalogue.named(name) != null || !PathName.isList(name)) {
            return List.of(target(user, name));
        }
        Set<MessageQueue> targets = new LinkedHashSet<>();
        for (String member : members(name)) {
            targets.add(target(user, member));
        }
        return List.copyOf(targets);
    }

    private List<String> members(String name) {
        List<String> members = new ArrayList<>();
        for (String item : name.split(",", -1)) {
            String list = PathName.distributionList(item.strip());
            List<String> listed = list == null ? List.of(item.strip()) : lists.getOrDefault(list, List.of());
            if (listed.isEmpty()) {
                throw new Refusal(
                        ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND,
                        "There is no distribution list " + Text.quote(item)
                                + ". Define it with the setting 'list.NAME'.");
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
