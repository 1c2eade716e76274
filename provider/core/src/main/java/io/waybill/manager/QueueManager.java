package io.waybill.manager;

import io.waybill.engine.Cluster;
import io.waybill.engine.Engine;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.network.server.NetworkListener;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Connector;
import io.waybill.protocol.Endpoint;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.security.Users;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import io.waybill.store.Store;
import io.waybill.store.h2.H2Store;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One share of the queue manager at a location. It runs until the last share in the JVM is closed. */
public final class QueueManager implements Connector {
    private static final Map<String, Shared> OPEN = new HashMap<>();
    /** Taken before {@link #OPEN}, and never by a thread that is only stopping one. */
    private static final Object OPENING = new Object();

    private final Shared shared;
    private boolean closed;

    /** What the shares of one location have in common. */
    private static final class Shared {
        final String location;
        final Settings settings;
        final Users users;
        final RunningEngine engine;
        final CompletableFuture<Refusal> stopped = new CompletableFuture<>();
        int shares;
        boolean stopping;

        @Nullable
        NetworkListener listener;

        Shared(String location, Settings settings, Users users, RunningEngine engine) {
            this.location = location;
            this.settings = settings;
            this.users = users;
            this.engine = engine;
        }
    }

    private QueueManager(Shared shared) {
        this.shared = shared;
        shared.shares++;
    }

    /**
     * Opens the queue manager that an embedded URL names, or joins it if this JVM has it open.
     *
     * @throws Refusal if the store cannot be opened, or the settings differ from those it runs with
     * @throws IllegalArgumentException naming a bad setting
     */
    public static QueueManager open(WaybillUrl url) {
        return open(url, InstantSource.system());
    }

    /** Opens a queue manager whose timers follow {@code clock}. One that is open already keeps its own. */
    public static QueueManager open(WaybillUrl url, InstantSource clock) {
        synchronized (OPENING) {
            return join(url, clock);
        }
    }

    /**
     * Runs the queue manager of a replicated group's leader on {@code store}, which it takes over. It opens no port:
     * its node lets clients in through {@link #endpoint}, and ends it with {@link #crash}.
     */
    public static QueueManager lead(WaybillUrl url, InstantSource clock, Store store, Cluster cluster) {
        String location = locationOf(url);
        synchronized (OPEN) {
            Shared started = run(location, url.settings(), Users.of(url.settings()), clock, store, cluster);
            OPEN.put(location, started);
            return new QueueManager(started);
        }
    }

    private static QueueManager join(WaybillUrl url, InstantSource clock) {
        String location = locationOf(url);
        while (true) {
            Shared present;
            synchronized (OPEN) {
                present = OPEN.get(location);
                if (present == null) {
                    Shared started = start(location, url, clock);
                    OPEN.put(location, started);
                    return new QueueManager(started);
                }
                if (!present.stopping && !present.engine.halted().isDone()) {
                    refuseConflicts(url, present);
                    return new QueueManager(present);
                }
            }
            present.stopped.join();
        }
    }

    private static String locationOf(WaybillUrl url) {
        if (!url.scheme().isEmbedded()) {
            throw new IllegalArgumentException("A queue manager is opened with a waybill:file: or waybill:mem: URL.");
        }
        if (url.scheme() == WaybillUrl.Scheme.MEMORY) {
            return "mem:" + url.location();
        }
        try {
            return new File(url.location()).getCanonicalPath();
        } catch (IOException bad) {
            throw new IllegalArgumentException(Text.quote(url.location()) + " is not a usable path.", bad);
        }
    }

    private static void refuseConflicts(WaybillUrl url, Shared present) {
        List<String> conflicts = url.settings().conflictsWith(present.settings);
        if (!conflicts.isEmpty()) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The queue manager " + Text.quote(present.location) + " is open in this JVM with other values for "
                            + conflicts + ". Give the same values, or leave these settings out.");
        }
    }

    /** Refuses the settings that can be found bad before a store is opened, and returns their users. */
    public static Users check(Settings settings) {
        Users users = Users.of(settings);
        Engine.checkDeclared(DeclaredQueues.of(settings));
        Engine.checkLinks(settings, users.rights());
        if (settings.has(Setting.LISTEN)) {
            NetworkListener.check(users, settings);
        }
        return users;
    }

    private static Shared start(String location, WaybillUrl url, InstantSource clock) {
        Settings settings = url.settings();
        if (settings.has(Setting.NODE)
                || !settings.members(Setting.NODE_ADDRESS).isEmpty()) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The 'node' settings are for 'waybill serve'. An embedded queue manager is not replicated.");
        }
        if (settings.has(Setting.CONSOLE) || settings.has(Setting.CONSOLE_HOSTS)) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The 'console' settings are for 'waybill serve'. An embedded queue manager has no console.");
        }
        Users users = check(settings);
        Store store = url.scheme() == WaybillUrl.Scheme.MEMORY
                ? H2Store.inMemory(settings)
                : H2Store.open(Path.of(location), settings);
        return run(location, settings, users, clock, store, null);
    }

    private static Shared run(
            String location,
            Settings settings,
            Users users,
            InstantSource clock,
            Store store,
            @Nullable Cluster cluster) {
        Shared shared;
        try {
            shared = new Shared(
                    location,
                    settings,
                    users,
                    new RunningEngine(Text.quote(location), store, settings, users.rights(), clock));
            if (cluster != null) {
                shared.engine.lead(cluster);
            } else if (settings.has(Setting.LISTEN)) {
                shared.listener = NetworkListener.start(shared.engine, users, settings);
            }
        } catch (RuntimeException failure) {
            store.abandon();
            throw failure;
        }
        shared.engine.start();
        var unused = shared.engine.halted().thenAccept(why -> {
            if (why.code().isStoreFault()) {
                // The failure is reported on a store or network thread, which stopping would wait for.
                Thread stopper = new Thread(() -> stop(shared, false), "waybill-stop");
                stopper.setDaemon(true);
                stopper.start();
            }
        });
        return shared;
    }

    private static void stop(Shared shared, boolean cleanly) {
        boolean first;
        synchronized (OPEN) {
            first = !shared.stopping && (!cleanly || shared.shares == 0);
            if (!first && !shared.stopping) {
                return;
            }
            shared.stopping = true;
        }
        if (!first) {
            shared.stopped.join();
            return;
        }
        try {
            // Closed first, so that remote clients see a lost connection and try again.
            if (shared.listener != null) {
                shared.listener.close();
            }
            shared.engine.stop(cleanly);
        } finally {
            synchronized (OPEN) {
                OPEN.remove(shared.location);
            }
            shared.stopped.complete(shared.engine.halted().join());
        }
    }

    @Override
    public Channel connect(@Nullable String user, @Nullable String password, Consumer<Event> events) {
        return attach(shared.users.authenticate(user, password), events);
    }

    /** Returns a way in that asks for no password, for a caller that has itself made sure who the user is. */
    public Connector vouching() {
        return new Connector() {
            @Override
            public Channel connect(@Nullable String user, @Nullable String password, Consumer<Event> events) {
                return attach(user, events);
            }

            @Override
            public void close() {}
        };
    }

    private Channel attach(@Nullable String user, Consumer<Event> events) {
        Hello hello = new Hello(UUID.randomUUID(), 0, user);
        Endpoint.Attachment attachment = shared.engine.attach(hello, events);
        return new Channel() {
            @Override
            public void send(int session, Request request, @Nullable CompletableFuture<Reply> answer) {
                attachment.submit(session, 0, request, answer);
            }

            @Override
            public boolean lendThread() {
                return shared.engine.lendThread();
            }

            @Override
            public void workOnLoan() {
                shared.engine.workOnLoan();
            }

            @Override
            public Limits limits() {
                return shared.engine.limits();
            }

            @Override
            public void close() {
                attachment.detach();
            }
        };
    }

    /** Returns the address that the setting {@code listen} gave it, or null. */
    public @Nullable InetSocketAddress listeningOn() {
        return shared.listener == null ? null : shared.listener.address();
    }

    public Endpoint endpoint() {
        return shared.engine;
    }

    public boolean isRunning() {
        return !shared.engine.halted().isDone();
    }

    /** Completes with the reason once it has stopped and released its files. A failure has the code of a store fault. */
    public CompletableFuture<Refusal> stopped() {
        return shared.stopped.copy();
    }

    /** Runs all that is due on its clock, and returns when the effects are durable. */
    public void runTimers() {
        shared.engine.runTimers();
    }

    /** Stops it for every sharer, as if its process had been killed. */
    public void crash() {
        stop(shared, false);
    }

    /** Crashes it and opens it again, before any factory can do so with its own settings and the system's clock. */
    public QueueManager crashAndReopen(WaybillUrl url, InstantSource clock) {
        synchronized (OPENING) {
            crash();
            return join(url, clock);
        }
    }

    @Override
    public void close() {
        synchronized (OPEN) {
            if (closed) {
                return;
            }
            closed = true;
            shared.shares--;
        }
        stop(shared, true);
    }
}
