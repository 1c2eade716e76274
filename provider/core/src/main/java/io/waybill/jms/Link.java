package io.waybill.jms;

import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.message.Address;
import io.waybill.message.Requests;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Connector;
import io.waybill.protocol.Event;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Wakeups;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection's channel, with what its sessions share: numbering, events, and the permission to stream. */
final class Link {
    private static final long CLOSE_WAIT_SECONDS = 3;
    private static final int MOST_GRANTS = 4_096;

    private final Channel channel;
    private final Consumer<Refusal> onLoss;
    private final AtomicInteger numbers = new AtomicInteger();
    private final Map<Integer, Inbox> inboxes = new ConcurrentHashMap<>();
    private final Set<Line> lines = ConcurrentHashMap.newKeySet();
    private final Map<Address, Grant> grants = new ConcurrentHashMap<>();
    private final AtomicInteger grantRound = new AtomicInteger();
    private volatile @Nullable Refusal loss;
    private volatile boolean started;

    /** The kind of send to one address that has been found to need no answer. */
    private record Grant(Requests requests, boolean transactional, int round) {}

    Link(Connector connector, @Nullable String user, @Nullable String password, Consumer<Refusal> onLoss)
            throws JMSException {
        this.onLoss = onLoss;
        try {
            channel = connector.connect(user, password, this::hear);
        } catch (Refusal refusal) {
            throw JmsErrors.translate(refusal);
        }
    }

    private void hear(Event event) {
        if (event instanceof Event.Delivery delivery) {
            hear(delivery.consumer(), event);
        } else if (event instanceof Event.Recall recall) {
            hear(recall.consumer(), event);
        } else if (event instanceof Event.ConsumerEnded ended) {
            hear(ended.consumer(), event);
        } else if (event instanceof Event.Lost lost) {
            loss = lost.why();
            lines.forEach(Line::wake);
            onLoss.accept(lost.why());
        } else {
            grantRound.incrementAndGet();
            if (event instanceof Event.Restored) {
                lines.forEach(Line::restored);
                inboxes.values().forEach(inbox -> inbox.hear(event));
            }
        }
    }

    private void hear(int consumer, Event event) {
        Inbox inbox = inboxes.get(consumer);
        if (inbox != null) {
            inbox.hear(event);
        }
    }

    int nextNumber() {
        return numbers.incrementAndGet();
    }

    Map<Integer, Inbox> inboxes() {
        return inboxes;
    }

    Set<Line> lines() {
        return lines;
    }

    Limits limits() {
        return channel.limits();
    }

    boolean isStarted() {
        return started;
    }

    void setStarted(boolean value) {
        started = value;
        lines.forEach(Line::wake);
    }

    boolean isLost() {
        return loss != null;
    }

    /** Returns whether a caller may have met the loss, even if the event is still on its way. */
    boolean hasEnded() {
        return loss != null || channel.hasEnded();
    }

    void throwIfLost() throws JMSException {
        Refusal why = loss;
        if (why != null) {
            throw JmsErrors.translate(why);
        }
    }

    int grantRound() {
        return grantRound.get();
    }

    void grant(Address address, Requests requests, boolean transactional, int round) {
        if (!mayStream(address, requests, transactional)) {
            if (grants.size() >= MOST_GRANTS) {
                grants.clear();
            }
            grants.put(address, new Grant(requests, transactional, round));
        }
    }

    @SuppressWarnings("ReferenceEquality") // Nearly always both are Requests.NONE.
    boolean mayStream(Address address, Requests requests, boolean transactional) {
        Grant grant = grants.get(address);
        return grant != null
                && grant.round == grantRound.get()
                && grant.transactional == transactional
                && (grant.requests == requests || grant.requests.equals(requests));
    }

    boolean isKnownGood(Address address) {
        Grant grant = grants.get(address);
        return grant != null && grant.round == grantRound.get();
    }

    void send(int session, Request request, @Nullable CompletableFuture<Reply> answer) {
        channel.send(session, request, answer);
    }

    CompletableFuture<Reply> ask(int session, Request request) {
        CompletableFuture<Reply> answer = new CompletableFuture<>();
        channel.send(session, request, answer);
        return answer;
    }

    /** Makes a request whose answer will wait for the disk, on a thread that has nothing to do until then. */
    <E extends Exception> CompletableFuture<Reply> lendingThread(Submission<E> submission) throws E {
        boolean lent = channel.lendThread();
        try {
            return submission.submit();
        } finally {
            if (lent) {
                channel.workOnLoan();
            }
        }
    }

    /** Sends a request, and returns without waiting. */
    interface Submission<E extends Exception> {
        CompletableFuture<Reply> submit() throws E;
    }

    /** Makes a request that concerns the whole connection. */
    Reply call(Request request) throws JMSException {
        return await(ask(Channel.CONNECTION, request));
    }

    Channel.@Nullable Turn takeTurn() {
        return Thread.currentThread().isInterrupted() ? null : channel.takeTurn();
    }

    void countSleepers(int change) {
        channel.countSleepers(change);
    }

    /** Waits through interrupts, since giving up would leave the outcome unknown. The channel bounds the wait. */
    Reply join(CompletableFuture<Reply> answer) {
        if (readFor(answer)) {
            return answer.join();
        }
        Thread self = Thread.currentThread();
        var unused = answer.whenComplete((reply, failure) -> Wakeups.wake(self));
        boolean interrupted = false;
        countSleepers(1);
        while (!answer.isDone()) {
            LockSupport.park(answer);
            interrupted |= Thread.interrupted();
        }
        countSleepers(-1);
        if (interrupted) {
            self.interrupt();
        }
        return answer.join();
    }

    /** Brings in an answer on this thread, if the channel allows it, and returns whether it has come. */
    private boolean readFor(CompletableFuture<?> answer) {
        Channel.Turn turn = answer.isDone() ? null : takeTurn();
        if (turn != null) {
            turn.readUntil(answer::isDone, Long.MAX_VALUE);
        }
        return answer.isDone();
    }

    Reply await(CompletableFuture<Reply> answer) throws JMSException {
        try {
            return join(answer);
        } catch (CompletionException failed) {
            throw JmsErrors.translate(refusalIn(failed));
        }
    }

    static Refusal refusalIn(Throwable failure) {
        return Refusal.in(failure, "The call failed");
    }

    /** Waits for the answer to a close, but not for long: the queue manager cleans up after a lost client anyway. */
    void awaitClose(CompletableFuture<?> answer) {
        if (readFor(answer)) {
            return;
        }
        countSleepers(1);
        long endNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(CLOSE_WAIT_SECONDS);
        boolean interrupted = false;
        for (boolean waiting = true; waiting; ) {
            try {
                answer.get(endNs - System.nanoTime(), TimeUnit.NANOSECONDS);
                waiting = false;
            } catch (InterruptedException later) {
                interrupted = true;
            } catch (ExecutionException | TimeoutException gone) {
                waiting = false;
            }
        }
        countSleepers(-1);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void cut() {
        channel.close();
    }

    /** Says goodbye once {@code sessionsClosed} completes, and ends the connection. */
    void close(CompletableFuture<?> sessionsClosed) {
        awaitClose(sessionsClosed.thenCompose(closed -> ask(Channel.CONNECTION, new Request.Goodbye())));
        channel.close();
    }
}
