package io.waybill.engine;

import io.waybill.QueueSettings;
import io.waybill.admin.Traffic;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The queues that exist, by name and by id, and their durable records. */
final class Catalogue {
    static final String KEY_PREFIX = "queue/";

    /** What passed through the queues that are gone. */
    private Traffic retired = Traffic.NONE;

    private final Effects effects;
    private final Identity identity;
    private final Topics topics;
    private final Map<Long, MessageQueue> byId = new HashMap<>();
    private final Map<String, MessageQueue> byName = new HashMap<>();
    private final Map<String, List<MessageQueue>> byFoldedName = new HashMap<>();

    Catalogue(Effects effects, Identity identity, Topics topics, Recovered recovered) {
        this.effects = effects;
        this.identity = identity;
        this.topics = topics;
        for (Map.Entry<String, byte[]> record : recovered.records().entrySet()) {
            if (record.getKey().startsWith(KEY_PREFIX)) {
                recover(MessageQueue.fromRecord(record.getValue()), recovered);
            }
        }
        for (String name : PathName.SYSTEM_QUEUES) {
            system(name);
        }
    }

    private void recover(MessageQueue queue, Recovered recovered) {
        Recovered.Totals totals = recovered.totals(queue.id);
        queue.messages = totals.messages();
        queue.bytes = totals.bytes();
        if (queue.messages > 0) {
            queue.window.whole.markAllCold();
        }
        register(queue);
    }

    private void register(MessageQueue queue) {
        byId.put(queue.id, queue);
        if (queue.deleted) {
            return;
        }
        byName.put(queue.name, queue);
        if (queue.role == MessageQueue.Role.APPLICATION) {
            byFoldedName
                    .computeIfAbsent(fold(queue.name), name -> new ArrayList<>(1))
                    .add(queue);
        } else if (queue.subscriber != null) {
            topics.add(queue);
        }
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    MessageQueue create(String name, MessageQueue.Role role, QueueSettings settings) {
        return add(new MessageQueue(identity.next(), name, role, role != MessageQueue.Role.TEMPORARY, settings, null));
    }

    /** Creates a subscription's queue. One with no name gets one that nothing else can have. */
    MessageQueue subscribe(@Nullable String name, Subscriber subscriber, boolean durable) {
        long id = identity.next();
        String given = name == null ? "SUBSCRIBER$;" + id : name;
        return add(new MessageQueue(
                id, given, MessageQueue.Role.SUBSCRIPTION, durable, QueueSettings.DEFAULTS, subscriber));
    }

    private MessageQueue add(MessageQueue queue) {
        register(queue);
        save(queue);
        return queue;
    }

    /** Returns a system queue or a journal, which is created when first needed. */
    MessageQueue system(String name) {
        return provided(name, MessageQueue.Role.SYSTEM);
    }

    MessageQueue outgoing(String peer) {
        return provided(PathName.OUTGOING_PREFIX + peer, MessageQueue.Role.OUTGOING);
    }

    MessageQueue awaiting(String destination) {
        return provided(PathName.AWAITING_PREFIX + destination, MessageQueue.Role.AWAITING);
    }

    private MessageQueue provided(String name, MessageQueue.Role role) {
        MessageQueue queue = byName.get(name);
        return queue != null ? queue : create(name, role, QueueSettings.DEFAULTS);
    }

    MessageQueue journalOf(MessageQueue queue) {
        return system(queue.name + PathName.JOURNAL_SUFFIX);
    }

    void save(MessageQueue queue) {
        if (queue.durable) {
            effects.add(new Effect.SetRecord(KEY_PREFIX + queue.id, queue.toRecord()));
        }
    }

    void noteDeadLetterIn(MessageQueue queue) {
        if (!queue.holdsDeadLetters) {
            queue.holdsDeadLetters = true;
            save(queue);
        }
    }

    /** A live message that arrives alone shows an application's queue, whose backlog must be watched again. */
    void noteLiveMessageIn(MessageQueue queue) {
        if (queue.holdsDeadLetters && queue.messages == 1) {
            queue.holdsDeadLetters = false;
            save(queue);
        }
    }

    /** Frees a queue's name. It lives on by its id until its last message has met its fate. */
    void markDeleted(MessageQueue queue) {
        queue.deleted = true;
        byName.remove(queue.name);
        if (queue.role == MessageQueue.Role.APPLICATION) {
            byFoldedName.computeIfPresent(
                    fold(queue.name), (name, same) -> same.remove(queue) && same.isEmpty() ? null : same);
        } else if (queue.subscriber != null) {
            topics.remove(queue);
        }
    }

    void dropIfFinished(MessageQueue queue) {
        boolean finished = queue.deleted && queue.messages == 0 && queue.pins == 0 && queue.sweeps == 0;
        if (finished && byId.remove(queue.id) != null) {
            retired = retired.plus(queue.traffic.total());
            if (queue.durable) {
                effects.add(new Effect.SetRecord(KEY_PREFIX + queue.id, null));
            }
        }
    }

    Traffic traffic() {
        return byId.values().stream().map(queue -> queue.traffic.total()).reduce(retired, Traffic::plus);
    }

    @Nullable
    MessageQueue named(String name) {
        return byName.get(name);
    }

    List<MessageQueue> namedIgnoringCase(String name) {
        return byFoldedName.getOrDefault(fold(name), List.of());
    }

    /** Returns the durable subscriptions with this name, of any client id. */
    List<MessageQueue> subscriptionsNamed(@Nullable String name) {
        return byName.values().stream()
                .filter(queue ->
                        queue.durable && queue.subscriber != null && Objects.equals(queue.subscriber.name(), name))
                .toList();
    }

    @Nullable
    MessageQueue withId(long id) {
        return byId.get(id);
    }

    /** Returns every queue, including those that are being deleted. */
    List<MessageQueue> all() {
        return List.copyOf(byId.values());
    }

    int size() {
        return byId.size();
    }
}
