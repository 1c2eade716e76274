package io.waybill.engine;

import io.waybill.QueueSettings;
import io.waybill.error.Refusal;
import io.waybill.message.MessageIds;
import io.waybill.protocol.Endpoint;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Switchboard;
import io.waybill.security.Rights;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Deliveries;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import io.waybill.store.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The queue manager, built from what its store recovered. Its owner calls one method at a time, then {@link #endTask},
 * and {@link #idle} whenever no more tasks are waiting.
 */
public final class Engine {
    private final Timers wall;
    private final Timers uptime;
    private final Effects effects;
    private final Reads reads;
    private final Identity identity;
    private final Catalogue catalogue;
    private final Budget budget;
    private final Backlog backlog;
    private final Dispatch dispatch;
    private final Pacing pacing;
    private final Rates rates;
    private final Expiry expiry;
    private final Clients clients;
    private final Answers answers;
    private final Links links;
    private final ClusterControls cluster;
    private final List<CompletableFuture<Void>> awaitingTimers = new ArrayList<>();
    private long durableCountAtLastTask;
    private @Nullable Refusal stopped;

    /** One connection's way in. Only the engine's owner may call it. */
    public final class Door implements Endpoint.Attachment {
        private final Client client;

        private Door(Client client) {
            this.client = client;
        }

        public void attach() {
            if (stopped == null) {
                clients.attach(client);
            } else {
                Clients.lose(client, stopped);
            }
        }

        @Override
        public void submit(int session, long number, Request request, @Nullable CompletableFuture<Reply> answer) {
            if (stopped == null) {
                answers.submit(client, session, number, request, answer);
            } else if (answer != null) {
                answer.completeExceptionally(stopped);
            }
        }

        @Override
        public void detach() {
            if (stopped == null) {
                clients.detach(client);
            }
        }
    }

    /** Refuses a declared queue that could not be created. It needs no store, so it can come before one is opened. */
    public static void checkDeclared(Map<String, QueueSettings> declared) {
        declared.forEach((name, settings) -> {
            if (!PathName.parse(name).isOutgoing()) {
                Administration.check(PathName.parse(name), settings);
            }
        });
    }

    /** Refuses the settings of peers and links that are of no use, with {@link IllegalArgumentException}. */
    public static void checkLinks(Settings settings, Rights rights) {
        Peers.checkDeclared(settings, rights);
    }

    public Engine(Surroundings outside, Settings settings, Map<String, QueueSettings> declared) {
        Store store = outside.store();
        Recovered recovered = store.recovered();
        wall = new Timers(outside.clock()::millis);
        uptime = new Timers(outside.uptimeMs());
        effects = new Effects(store, uptime);
        reads = new Reads(store, effects, outside.owner());
        identity = new Identity(effects, recovered, outside.random().get());
        Bodies bodies = new Bodies(effects, identity);
        Topics topics = new Topics();
        catalogue = new Catalogue(effects, identity, topics, recovered);
        Peers peers = new Peers(effects, recovered, outside.rights(), settings);
        DistributionLists lists = new DistributionLists(effects, recovered, settings);
        KeyRing keys = new KeyRing(effects, recovered, settings);
        Directory directory = new Directory(catalogue, outside.rights(), peers, lists, settings);
        Deadlines deadlines = new Deadlines(wall);
        budget = new Budget(settings.get(Setting.MEMORY_LIMIT) / 2, catalogue::size);
        backlog = new Backlog(effects, identity, bodies, reads, deadlines, budget, wall);

        MessageIds ids = new MessageIds(outside.random().get());
        Departures departures = new Departures(peers, catalogue, backlog, identity, wall, settings);
        Notices notices = new Notices(peers, catalogue, directory, backlog, departures, identity, wall, ids);
        Acknowledgments acknowledgments = new Acknowledgments(notices);
        DeadLetters deadLetters = new DeadLetters(backlog, catalogue, directory, uptime);
        Fates fates = new Fates(backlog, catalogue, acknowledgments, deadLetters, notices, departures);
        Offers offers = new Offers(backlog, fates, wall, identity);
        Recalls recalls = new Recalls(uptime);
        dispatch = new Dispatch(backlog, offers, recalls, reads, budget, effects, wall, uptime);
        pacing = new Pacing(budget, uptime);
        rates = new Rates(uptime);
        expiry = new Expiry(deadlines, reads, effects, catalogue, backlog, offers, wall);
        deadlines.onDue(expiry::run);
        Sweeps sweeps = new Sweeps(catalogue, identity, offers, recalls, reads, effects);

        Temporaries temporaries = new Temporaries(catalogue, topics, sweeps);
        Subscriptions subscriptions = new Subscriptions(catalogue, directory, temporaries, sweeps);
        Receivers receivers = new Receivers(directory, subscriptions, temporaries, backlog, offers, budget, uptime);
        Router router = new Router(directory, topics, temporaries, backlog, bodies, fates, departures, peers);
        Transactions transactions = new Transactions(router, fates, offers, bodies, budget, pacing, wall, settings);
        PreparedRecords records = new PreparedRecords(effects, catalogue, backlog, bodies, router);
        Branches branches =
                new Branches(transactions, records, new Heuristics(effects, recovered), directory, wall, settings);
        long maxMessageSize = settings.get(Setting.MAX_MESSAGE_SIZE);
        Intake intake = new Intake(store, bodies, directory, notices, keys, deadLetters, identity, maxMessageSize);
        Sends sends = new Sends(intake, router, transactions, temporaries, pacing, bodies, fates, wall);
        Ledgers ledgers = new Ledgers(
                effects,
                uptime,
                recovered,
                settings.get(Setting.REQUEST_RETENTION).toMillis());
        clients = new Clients(effects, ledgers, receivers, transactions, branches, temporaries, intake);
        Pages pages = new Pages(backlog, reads, offers);
        Browsing browsing = new Browsing(receivers, pages, recalls, offers, reads, effects);
        Administration administration =
                new Administration(catalogue, directory, sweeps, backlog, peers, clients::recheckAll);
        Arrivals arrivals = new Arrivals(peers, directory, router, fates, notices, bodies, wall, settings);
        FinalWords words = new FinalWords(catalogue, directory, backlog, fates, reads);
        links = new Links(
                new Forwarding(
                        peers,
                        keys,
                        identity,
                        catalogue,
                        backlog,
                        offers,
                        fates,
                        dispatch,
                        arrivals,
                        words,
                        transactions,
                        bodies,
                        budget,
                        reads,
                        effects,
                        store,
                        wall,
                        uptime),
                outside,
                recovered,
                settings);
        cluster = new ClusterControls(effects, outside.owner());
        LinkOperations linkOperations = new LinkOperations(links, lists, sweeps, clients::recheckAll);
        Operations operations = new Operations(
                effects,
                directory,
                new Audit(effects, wall, recovered, settings),
                administration,
                new Backups(reads, identity, uptime),
                new Controls(catalogue, directory, backlog, recalls, receivers),
                new Statuses(directory, administration, branches, links, reads, wall),
                new Searches(directory, receivers, branches, pages, wall),
                new Shifts(
                        catalogue,
                        directory,
                        identity,
                        pages,
                        recalls,
                        new Revivals(catalogue, directory),
                        router,
                        backlog,
                        bodies,
                        fates,
                        wall),
                branches,
                new Vitals(
                        settings.get(Setting.NAME),
                        wall.nowMs(),
                        identity,
                        catalogue,
                        clients,
                        branches,
                        acknowledgments.issued,
                        deadLetters.kept,
                        reads,
                        wall),
                linkOperations,
                cluster);
        Desk desk = new Desk(
                clients,
                directory,
                intake,
                router,
                sends,
                receivers,
                transactions,
                branches,
                temporaries,
                subscriptions,
                browsing,
                administration,
                operations);
        answers = new Answers(desk, ledgers, pacing, effects);

        branches.recover(recovered);
        declared.forEach(administration::declare);
        flagOutstanding(recovered, offers);
        sweeps.resume(recovered);
        linkOperations.resetIfCopied(recovered, effects);
        new Retention(catalogue, pages, backlog, effects, wall, settings).start();
        if (recovered.records().size() > 0) {
            deadlines.noteCold(0, 0);
        }
    }

    /** Flags what consumers had when the queue manager stopped, and charges the oldest of each queue. */
    private void flagOutstanding(Recovered recovered, Offers offers) {
        Set<Long> charged = new HashSet<>();
        for (Recovered.Outstanding row : recovered.outstanding()) {
            MessageQueue queue = catalogue.withId(row.queueId());
            if (queue != null && !queue.window.holds(row.key())) {
                Deliveries flagged = offers.after(queue, row.deliveries(), charged.add(queue.id));
                effects.add(new Effect.SetDeliveries(queue.id, row.key(), flagged, true));
            }
        }
    }

    /** Names the replicated group that this engine leads, before its first task. */
    public void lead(Cluster led) {
        cluster.lead(led);
    }

    public UUID guid() {
        return identity.guid();
    }

    /** Returns where other queue managers meet this one. */
    public Switchboard switchboard() {
        return links;
    }

    /** Makes the way in for a connection. This alone is safe on any thread. */
    public Door door(Hello hello, Consumer<Event> events) {
        return new Door(new Client(hello, events));
    }

    public void stored(long batches) {
        effects.stored(batches);
    }

    /** Dispatches what the task changed. */
    public void endTask() {
        if (stopped != null) {
            return;
        }
        if (effects.durableCount() != durableCountAtLastTask) {
            backlog.gateChanged();
        }
        dispatchChanged();
        if (budget.needsRelief()) {
            catalogue.all().forEach(backlog::trim);
            budget.relieved();
            dispatchChanged();
        }
        durableCountAtLastTask = effects.durableCount();
        if (effects.isFull()) {
            effects.submit();
        }
        reads.advance();
    }

    private void dispatchChanged() {
        for (MessageQueue queue; (queue = backlog.takeChanged()) != null; ) {
            long durableBefore = effects.durableCount();
            dispatch.serve(queue);
            pacing.afterDispatch(queue);
            rates.noteChange(queue);
            if (queue.deleted) {
                catalogue.dropIfFinished(queue);
            }
            if (effects.durableCount() != durableBefore) {
                backlog.gateChanged();
            }
        }
    }

    /** Submits the effects that someone waits for, and returns in how many milliseconds {@link #runTimers} is due. */
    public long idle() {
        if (stopped != null) {
            return Long.MAX_VALUE;
        }
        while (links.transmit()) {
            endTask();
        }
        if (!awaitingTimers.isEmpty() && wall.nextAtMs() > wall.nowMs() && !expiry.isReading()) {
            List<CompletableFuture<Void>> waiting = List.copyOf(awaitingTimers);
            awaitingTimers.clear();
            effects.whenStored(() -> waiting.forEach(done -> done.complete(null)));
        }
        effects.submitIfWanted();
        return Math.min(wall.msUntilNext(), uptime.msUntilNext());
    }

    public void runTimers() {
        if (stopped == null) {
            wall.run();
            uptime.run();
        }
    }

    /** Completes {@code done} once nothing more is due on the clock, and what was due is durable. */
    public void whenTimersHaveRun(CompletableFuture<Void> done) {
        awaitingTimers.add(done);
    }

    /** Takes no more requests. Once all that was decided is durable and answered, runs {@code then}. */
    public void finish(Refusal why, Runnable then) {
        stopped = why;
        links.stop(why);
        effects.submit();
        effects.whenStored(then);
    }

    /** Takes no more requests, and tells every client that it has lost its connection. */
    public void halt(Refusal why) {
        stopped = why;
        effects.abandon();
        links.stop(why);
        clients.loseAll(why);
    }
}
