package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.Switchboard;
import io.waybill.security.Password;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Recovered;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a link to each peer that has one of its own, and shares memory out between them. */
final class Links implements Switchboard {
    static final long LARGEST_WINDOW = 4 << 20;
    private static final long SMALLEST_WINDOW = 64 << 10;

    final Forwarding parts;
    final UUID incarnation;
    final Supplier<UUID> random;
    /** What all links together have sent and had no answer to. */
    long unansweredBytes;

    @Nullable
    Carrier carrier;

    private final Executor owner;
    private final long memory;
    private final Map<String, LinkState> states = new HashMap<>();
    private final Map<String, Link> links = new TreeMap<>();
    private final Set<Transmitter> due = new LinkedHashSet<>();
    private boolean stopped;

    Links(Forwarding parts, Surroundings outside, Recovered recovered, Settings settings) {
        this.parts = parts;
        this.owner = outside.owner();
        this.random = outside.random();
        this.incarnation = random.get();
        this.memory = settings.get(Setting.MEMORY_LIMIT) / 4;
        for (Map.Entry<String, byte[]> record : recovered.records().entrySet()) {
            if (record.getKey().startsWith(LinkState.KEY_PREFIX)) {
                LinkState state = new LinkState(
                        record.getKey().substring(LinkState.KEY_PREFIX.length()), record.getValue(), parts.effects());
                states.put(state.peer, state);
                MessageQueue outgoing = parts.catalogue().named(PathName.OUTGOING_PREFIX + state.peer);
                if (outgoing != null) {
                    outgoing.transmitted = state.sent;
                }
            }
        }
        parts.peers().all().forEach(peer -> follow(peer.name));
    }

    /** Makes the link to a peer agree with its settings, which may have changed or gone. */
    void follow(String name) {
        Peer peer = parts.peers().direct(name);
        Link link = links.get(name);
        if (link != null && (peer == null || !peer.linksLike(link.peer))) {
            links.remove(name);
            link.end(new Refusal(
                    ErrorCode.MQ_ERROR_ACCESS_DENIED,
                    "An operator of " + Text.quote(parts.peers().self) + " has "
                            + (peer == null ? "revoked" : "changed") + " the link."));
        }
        if (peer != null && !links.containsKey(name)) {
            Link made = new Link(
                    this, peer, states.computeIfAbsent(name, first -> new LinkState(name, null, parts.effects())));
            links.put(name, made);
            made.dialSoon();
        }
    }

    @Nullable
    Link to(String peer) {
        return links.get(peer);
    }

    /** Starts every link again, as a queue manager that its peers have confirmed nothing to. */
    void identityChanged() {
        for (LinkState state : states.values()) {
            state.confirmedDurable = 0;
            state.save();
        }
        links.values()
                .forEach(link -> link.hangUp(new Refusal(
                        ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE,
                        Text.quote(parts.peers().self) + " has a new GUID.")));
    }

    /** Notes that every waiting message is the original's too, so that a peer's count says which of them it has. */
    void restored() {
        long shared = parts.identity().next();
        states.values().forEach(state -> state.sent = Math.max(state.sent, shared));
    }

    /** Returns how much one link may have unanswered, each way. */
    long windowBytes() {
        return Math.max(SMALLEST_WINDOW, Math.min(LARGEST_WINDOW, memory / Math.max(1, links.size())));
    }

    /** Returns whether a link may send a message that is larger than its window. */
    boolean hasRoomToSpare() {
        return unansweredBytes < 2 * memory;
    }

    void wake(Transmitter transmitter) {
        due.add(transmitter);
    }

    /** Sends what has gathered since the engine was last idle. Returns whether there was anything to look at. */
    boolean transmit() {
        if (due.isEmpty()) {
            return false;
        }
        List<Transmitter> woken = List.copyOf(due);
        due.clear();
        woken.forEach(Transmitter::transmit);
        return true;
    }

    /** Takes nothing more from any line. */
    void stop(Refusal why) {
        stopped = true;
        links.values().forEach(link -> link.abandon(why));
    }

    /** Runs a task as the engine's owner, unless the engine has stopped by then. */
    void submit(Runnable task, Runnable otherwise) {
        owner.execute(() -> (stopped ? otherwise : task).run());
    }

    @Override
    public void dialWith(Carrier given) {
        submit(
                () -> {
                    carrier = given;
                    links.values().forEach(Link::dialSoon);
                },
                () -> {});
    }

    @Override
    public @Nullable Password passwordOf(String name) {
        Peer peer = parts.peers().direct(Peer.fold(name));
        return peer == null ? null : peer.password;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public Ear answer(String name, Password proved) {
        return new Conversation(this, false, () -> passwordOf(name) == proved ? links.get(Peer.fold(name)) : null);
    }
}
