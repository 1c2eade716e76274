package io.waybill.engine;

import io.waybill.admin.ConsumerInfo;
import io.waybill.admin.QueueDetail;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Stall;
import io.waybill.error.Text;
import io.waybill.security.Right;
import io.waybill.store.Page;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import java.time.Duration;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells an operator how queues are doing, and why one is stuck. */
record Statuses(
        Directory directory, Administration administration, Branches branches, Links links, Reads reads, Timers wall) {
    private static final int MOST_CONSUMERS = 1_000;
    private static final int MOST_HELD = 100;
    private static final long END_OF_LANES = Row.key(Row.DELAYED_LANE, 0);

    CompletableFuture<List<QueueStatus>> list(@Nullable String user) {
        List<MessageQueue> queues = administration.listed(user);
        CompletableFuture<Sightings> ready = new CompletableFuture<>();
        findOldest(queues.iterator(), ready);
        return ready.thenApply(sightings ->
                queues.stream().map(queue -> statusOf(queue, sightings)).toList());
    }

    CompletableFuture<QueueDetail> describe(@Nullable String user, String name) {
        MessageQueue queue = directory.existing(user, Right.ADMINISTER, name);
        CompletableFuture<Sightings> ready = new CompletableFuture<>();
        findOldest(List.of(queue).iterator(), ready);
        return ready.thenApply(sightings -> new QueueDetail(
                statusOf(queue, sightings),
                consumersOf(queue).stream()
                        .map(Receiver::info)
                        .sorted(Comparator.comparingInt(ConsumerInfo::held).reversed())
                        .limit(MOST_CONSUMERS)
                        .toList(),
                held(queue).sorted().limit(MOST_HELD).map(sightings::of).toList()));
    }

    /** Returns a queue's open consumers, and the closed ones that still hold messages. */
    static Set<Receiver> consumersOf(MessageQueue queue) {
        Set<Receiver> consumers = new LinkedHashSet<>(queue.receivers);
        held(queue)
                .map(entry -> entry.holder)
                .filter(holder -> holder != null && !holder.begun.isEmpty())
                .forEach(consumers::add);
        return consumers;
    }

    private static Stream<Entry> held(MessageQueue queue) {
        return queue.window.entries().stream().filter(entry -> entry.state == Entry.State.HELD);
    }

    /** Reads one queue after another, so that consumers' reads take their turns in between. */
    private void findOldest(Iterator<MessageQueue> queues, CompletableFuture<Sightings> ready) {
        while (queues.hasNext()) {
            MessageQueue queue = queues.next();
            Meter meter = queue.traffic;
            if (!queue.hasColdRows() || !queue.window.whole.hasCold()) {
                meter.oldestColdMs = Row.NEVER;
            } else if (meter.oldestColdMs == Row.NEVER || meter.departuresAtOldestCold != meter.departures()) {
                readHeads(queue, 0, Row.NEVER, meter.departures(), () -> findOldest(queues, ready));
                return;
            }
        }
        ready.complete(new Sightings(branches, wall.nowMs(), true));
    }

    /** Each lane is in order of age, so the first row of each is enough. */
    private void readHeads(MessageQueue queue, long fromKey, long oldestMs, long departures, Runnable then) {
        reads.scan(() -> new Scan(queue.id, fromKey, END_OF_LANES, null, null, 1, 1), page -> {
            Row head = page.rows().isEmpty() ? null : page.rows().get(0).row();
            long earliestMs = head == null ? oldestMs : Math.min(oldestMs, deliverableAtMs(head));
            if (head == null || page.resumeKey() == Page.END) {
                queue.traffic.oldestColdMs = earliestMs;
                queue.traffic.departuresAtOldestCold = departures;
                then.run();
            } else {
                readHeads(queue, Row.key(Row.lane(head.key()) + 1, 0), earliestMs, departures, then);
            }
        });
    }

    private static long deliverableAtMs(Row row) {
        return row.envelope().isSpent()
                ? row.arrivedAtMs()
                : Timers.after(row.arrivedAtMs(), row.envelope().head().delayMs());
    }

    /** What a queue's messages in memory are waiting for. */
    private static final class Census {
        long oldestMs;
        long held;
        long prepared;
        long backingOff;
        long nextTryMs = Row.NEVER;

        Census(MessageQueue queue, Sightings sightings) {
            oldestMs = queue.traffic.oldestColdMs;
            for (Entry entry : queue.window.entries()) {
                oldestMs = Math.min(oldestMs, deliverableAtMs(entry.row));
                if (entry.state == Entry.State.HELD) {
                    held++;
                    prepared += sightings.branchOf(entry) == null ? 0 : 1;
                } else if (entry.state == Entry.State.WAITING) {
                    backingOff++;
                    nextTryMs = Math.min(nextTryMs, entry.deliveries.notBeforeMs());
                }
            }
        }
    }

    private QueueStatus statusOf(MessageQueue queue, Sightings sightings) {
        Census census = new Census(queue, sightings);
        Duration age =
                census.oldestMs == Row.NEVER ? null : Duration.ofMillis(Math.max(0, wall.nowMs() - census.oldestMs));
        return new QueueStatus(
                queue.name,
                queue.purpose(),
                queue.settings,
                queue.messages,
                queue.bytes,
                queue.receivers.size(),
                census.held,
                queue.paused,
                age,
                queue.traffic.total(),
                queue.traffic.lastMinute(),
                age == null ? null : stallOf(queue, census, age));
    }

    private @Nullable Stall stallOf(MessageQueue queue, Census census, Duration age) {
        if (queue.paused) {
            return new Stall(Stall.Cause.PAUSED, "An operator paused it. Resume it.");
        } else if (queue.isForLink()) {
            return queue.role == MessageQueue.Role.OUTGOING ? linkStall(PathName.peerOf(queue.name)) : null;
        } else if (census.backingOff > 0 && (queue.isHoldingBack() || census.backingOff == queue.messages)) {
            long seconds = Math.max(0, (census.nextTryMs - wall.nowMs() + 999) / 1_000);
            return new Stall(
                    Stall.Cause.BACKING_OFF,
                    "Deliveries keep failing: " + census.backingOff + " waiting for another try, the next in " + seconds
                            + " s. See why the application rolls back.");
        } else if (census.prepared == queue.messages) {
            return new Stall(
                    Stall.Cause.PREPARED,
                    "Prepared XA branches hold all its messages. See whether their transaction manager is running.");
        } else if (queue.receivers.isEmpty() && census.held == census.prepared) {
            boolean archive =
                    queue.role == MessageQueue.Role.SYSTEM || (queue.holdsDeadLetters && queue.traffic.consumed == 0);
            return archive
                    ? null
                    : new Stall(Stall.Cause.NO_CONSUMER, "It has no consumer. Start the application that reads it.");
        }
        return age.toMillis() < Rates.WINDOW_MS || queue.traffic.lastMinute().consumed() > 0
                ? null
                : idleConsumers(queue, census);
    }

    private @Nullable Stall linkStall(String peer) {
        Link link = links.to(peer);
        if (link == null) {
            return new Stall(
                    Stall.Cause.LINK_DOWN,
                    Text.quote(peer) + " is not a peer with a link. Add it again, or purge the queue.");
        }
        String trouble = link.trouble();
        return trouble == null ? null : new Stall(Stall.Cause.LINK_DOWN, trouble);
    }

    private static Stall idleConsumers(MessageQueue queue, Census census) {
        if (census.held > census.prepared) {
            return new Stall(
                    Stall.Cause.UNACKNOWLEDGED,
                    "Consumers hold messages and have acknowledged none for a minute. Drop a consumer that hangs.");
        } else if (queue.window.whole.receivers.isEmpty()) {
            return new Stall(
                    Stall.Cause.UNSELECTED,
                    "Each consumer has a selector, and none has taken a message for a minute. Compare the selectors with the messages.");
        }
        return new Stall(
                Stall.Cause.NOT_RECEIVING,
                "Its consumers have taken nothing for a minute. See that their connections are started, and that they call receive.");
    }
}
