package io.waybill.jms;

import io.waybill.error.Refusal;
import io.waybill.message.Address;
import io.waybill.protocol.Event;
import io.waybill.protocol.Prefetch;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Subscription;
import jakarta.jms.JMSException;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One consumer's prefetched deliveries, and its requests for more. All but {@link #hear} needs the line's lock. */
final class Inbox {
    private record Buffered(Event.Delivery delivery, long arrivedAtNs) {
        boolean hasExpired() {
            long remainingMs = delivery.remainingMs();
            return remainingMs != 0 && (System.nanoTime() - arrivedAtNs) / 1_000_000 > remainingMs;
        }
    }

    final int id;
    private final Line line;
    private final int prefetch;
    private final ArrayDeque<Buffered> buffer = new ArrayDeque<>();
    private final ArrayDeque<Event.Delivery> kept = new ArrayDeque<>(0);
    private int generation;
    private long takenTag;
    private long taken;
    /** The window of the last flow, or 0 if there has been none in this generation. */
    private int window;

    private int takenSinceFlow;
    private long bytesSinceFlow;
    private boolean closed;
    private @Nullable Refusal ended;

    private Inbox(Line line, int prefetch) {
        this.id = line.link.nextNumber();
        this.line = line;
        this.prefetch = prefetch;
    }

    static Inbox open(
            Line line, Address address, @Nullable String selector, @Nullable Subscription subscription, int prefetch)
            throws JMSException {
        Inbox inbox = new Inbox(line, prefetch);
        line.link.inboxes().put(inbox.id, inbox);
        try {
            line.call(new Request.OpenConsumer(inbox.id, address, selector, subscription, prefetch));
        } catch (JMSException refused) {
            line.link.inboxes().remove(inbox.id);
            throw refused;
        }
        return inbox;
    }

    void hear(Event event) {
        line.lock();
        try {
            if (closed) {
                return;
            }
            if (event instanceof Event.Delivery delivery) {
                if (delivery.generation() == generation) {
                    buffer.add(new Buffered(delivery, delivery.remainingMs() == 0 ? 0 : System.nanoTime()));
                }
            } else {
                if (event instanceof Event.ConsumerEnded end) {
                    ended = end.why();
                } else if (event instanceof Event.Restored) {
                    kept.clear();
                }
                giveBack();
            }
            line.signal();
        } finally {
            line.unlock();
        }
    }

    private void giveBack() {
        buffer.clear();
        generation++;
        taken = 0;
        window = 0;
        line.tell(new Request.GiveBack(id, generation, takenTag));
    }

    /** Returns the next delivery, which from now on counts as begun. If there is none, asks for more. */
    Event.@Nullable Delivery take() {
        if (!kept.isEmpty()) {
            return kept.removeFirst();
        }
        fill();
        Buffered first = buffer.pollFirst();
        if (first == null) {
            return null;
        }
        takenTag = first.delivery.tag();
        taken++;
        takenSinceFlow = first.delivery.last() ? window : takenSinceFlow + 1;
        bytesSinceFlow += first.delivery.envelope().size();
        if (window > 1 && (takenSinceFlow * 2 >= window || bytesSinceFlow * 2 >= Prefetch.BYTES)) {
            line.tell(flow(false));
        }
        return first.delivery;
    }

    /** Asks for more if no live delivery is at hand. What comes can be recalled until it is taken. */
    void fill() {
        if (!buffer.isEmpty() && buffer.getFirst().hasExpired()) {
            giveBack();
        }
        if (buffer.isEmpty() && ended == null && needsFlow()) {
            line.tell(flow(false));
        }
    }

    /** Asks for a message. The answer comes once one has been delivered, or none is to be had. */
    CompletableFuture<Reply> poll() {
        return line.askAndWake(flow(true));
    }

    private Request flow(boolean poll) {
        window = Prefetch.window(prefetch, taken);
        takenSinceFlow = 0;
        bytesSinceFlow = 0;
        return new Request.Flow(id, generation, takenTag, poll);
    }

    /** Returns a delivery that no application has seen to the head of the line, where a recall leaves it. */
    void putBack(Event.Delivery delivery) {
        kept.addFirst(delivery);
    }

    /** Returns whether {@link #take} has something to do: a delivery to return, or a flow to send. */
    boolean hasNews() {
        return size() > 0 || ended != null || needsFlow();
    }

    private boolean needsFlow() {
        return takenSinceFlow >= window || bytesSinceFlow * 2 >= Prefetch.BYTES;
    }

    int size() {
        return kept.size() + buffer.size();
    }

    int generation() {
        return generation;
    }

    /** Returns why the consumer will get nothing more, or null. */
    @Nullable
    Refusal ended() {
        return ended;
    }

    boolean isClosed() {
        return closed;
    }

    /** Stops listening, and returns the request that closes the consumer. */
    Request close() {
        closed = true;
        buffer.clear();
        line.link.inboxes().remove(id);
        line.signal();
        return new Request.CloseConsumer(
                id, kept.isEmpty() ? takenTag : kept.getFirst().tag() - 1);
    }
}
