package io.waybill.engine;

import io.waybill.QueueSettings;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Address;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Temporary queues and topics, which only the connection that made them may consume from or delete. */
final class Temporaries {
    private static final int MOST_PER_CONNECTION = 10_000;

    private final Catalogue catalogue;
    private final Topics topics;
    private final Sweeps sweeps;
    private final Map<String, Temporary> byName = new HashMap<>();

    /** {@code queue} is null for a topic; {@code streamers} must be told when it goes. */
    private record Temporary(Client owner, @Nullable MessageQueue queue, Set<Client> streamers) {}

    Temporaries(Catalogue catalogue, Topics topics, Sweeps sweeps) {
        this.catalogue = catalogue;
        this.topics = topics;
        this.sweeps = sweeps;
    }

    void create(Client client, Address address) {
        String name = address.name();
        if (!name.startsWith(PathName.TEMPORARY_PREFIX)) {
            throw PathName.illegal(name, "A temporary name begins with " + PathName.TEMPORARY_PREFIX);
        }
        PathName.checkPlain(name, name.substring(PathName.TEMPORARY_PREFIX.length()));
        if (byName.containsKey(name)) {
            requireOwner(client, name);
            return;
        }
        if (client.temporaries.size() >= MOST_PER_CONNECTION) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    "A connection may have " + MOST_PER_CONNECTION
                            + " temporary destinations. Delete those no longer used.");
        }
        MessageQueue queue =
                address.isTopic() ? null : catalogue.create(name, MessageQueue.Role.TEMPORARY, QueueSettings.DEFAULTS);
        byName.put(name, new Temporary(client, queue, new HashSet<>()));
        client.temporaries.add(name);
    }

    void requireTopic(String name) {
        Temporary temporary = byName.get(name);
        if (temporary == null || temporary.queue != null) {
            throw Directory.notFound(name);
        }
    }

    void requireOwner(Client client, String name) {
        Temporary temporary = byName.get(name);
        if (temporary == null) {
            throw Directory.notFound(name);
        }
        if (!temporary.owner.equals(client)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                    "Only the connection that created " + Text.quote(name) + " may consume from it or delete it.");
        }
    }

    void noteStreamer(String name, Client client) {
        Temporary temporary = byName.get(name);
        if (temporary != null && temporary.streamers.add(client) && Integer.bitCount(temporary.streamers.size()) == 1) {
            temporary.streamers.removeIf(streamer -> streamer.ended != null);
        }
    }

    void delete(Client client, String name) {
        if (!byName.containsKey(name)) {
            return;
        }
        requireOwner(client, name);
        for (MessageQueue queue : queuesOf(name)) {
            if (!queue.receivers.isEmpty()) {
                throw new Refusal(
                        ErrorCode.ILLEGAL_STATE, "Close the consumers of " + Text.quote(name) + " before deleting it.");
            }
        }
        client.temporaries.remove(name);
        end(name);
    }

    void deleteAllOf(Client client) {
        client.temporaries.forEach(this::end);
        client.temporaries.clear();
    }

    private void end(String name) {
        for (MessageQueue queue : queuesOf(name)) {
            var unused = sweeps.delete(queue);
        }
        Objects.requireNonNull(byName.remove(name)).streamers.forEach(Client::recheck);
    }

    private List<MessageQueue> queuesOf(String name) {
        MessageQueue queue = Objects.requireNonNull(byName.get(name)).queue;
        return queue == null ? topics.subscriptionsTo(name) : List.of(queue);
    }
}
