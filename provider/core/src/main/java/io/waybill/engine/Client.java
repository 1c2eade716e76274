package io.waybill.engine;

import io.waybill.error.Refusal;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection, as the engine knows it. */
final class Client {
    final UUID id;
    final int epoch;
    final @Nullable String user;
    final @Nullable String address;
    final Consumer<Event> events;
    final Map<Integer, ClientSession> sessions = new HashMap<>();
    /** Its consumers, including closed ones whose deliveries are not yet settled. */
    final Map<Integer, Receiver> receivers = new HashMap<>();

    final Set<String> temporaries = new HashSet<>();

    /** The client id, or else the connection's own: what {@code noLocal} compares. */
    String origin;

    @Nullable
    String clientId;

    /** Why the connection has ended, or null. */
    @Nullable
    Refusal ended;

    boolean saidGoodbye;

    /** Whether it has been told to stream since it was last told to stop. */
    boolean streaming;

    /** The bytes that it has streamed since the disk was found full. */
    long bytesPastFull;

    /** The number of its latest entry in the audit log. */
    long lastAudited;

    Client(Hello hello, Consumer<Event> events) {
        this.id = hello.connectionId();
        this.epoch = hello.epoch();
        this.user = hello.user();
        this.address = hello.address();
        this.events = events;
        this.origin = id.toString();
    }

    /** Withdraws the permission to stream, so that the next send can be refused to its sender's face. */
    void recheck() {
        if (streaming && ended == null) {
            streaming = false;
            events.accept(new Event.Recheck());
        }
    }
}
