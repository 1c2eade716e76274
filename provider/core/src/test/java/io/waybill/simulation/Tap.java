package io.waybill.simulation;

import io.waybill.history.Item;
import io.waybill.history.Reader;
import io.waybill.history.Sighting;
import io.waybill.message.Body;
import io.waybill.protocol.Event;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** The client's side of one consumer: what it has prefetched, and its requests for more. */
final class Tap {
    final int id;
    final Place place;

    private final World world;
    private final Post post;
    private final Caller caller;
    private final Reader reader;
    private final Request opening;
    private final Deque<Event.Delivery> buffer = new ArrayDeque<>();
    private int generation;
    private long takenTag;
    private boolean flowing;

    /** Needs a connection, and ends with it. */
    Tap(World world, Post post, Caller caller, int id, Place place, String selector) {
        this.world = world;
        this.post = post;
        this.caller = caller;
        this.id = id;
        this.place = place;
        reader = world.history.read(place.toString(), selector != null);
        opening = place.open(id, selector, world.dice.pick(List.of(1, 3, 1_000)));
    }

    void open(Consumer<Caller.Answer> then) {
        caller.call(opening, Caller.Repeat.NEVER, then);
    }

    void close(Runnable then) {
        caller.call(new Request.CloseConsumer(id, takenTag), Caller.Repeat.NEVER, answer -> {
            if (answer.isDone()) {
                reader.close();
            }
            then.run();
        });
    }

    /** Notes that the client has lost {@code connection}, which the queue manager may learn later. */
    void lose(Connection connection) {
        connection.whenDetached(reader::lose);
    }

    void hear(Event event) {
        if (event instanceof Event.Delivery delivery
                && delivery.consumer() == id
                && delivery.generation() == generation) {
            buffer.add(delivery);
        } else if (event instanceof Event.Recall recall && recall.consumer() == id) {
            buffer.clear();
            flowing = false;
            caller.tell(new Request.GiveBack(id, ++generation, takenTag));
        }
    }

    /** Returns whether a delivery is at hand, and asks for more if none is. */
    boolean hasNext() {
        if (buffer.isEmpty() && !flowing) {
            flowing = true;
            caller.tell(new Request.Flow(id, generation, takenTag, false));
        }
        return !buffer.isEmpty();
    }

    Event.Delivery take() {
        Event.Delivery delivery = buffer.remove();
        takenTag = delivery.tag();
        flowing = false;
        return delivery;
    }

    /** Reads a delivery's body and notes the sighting. {@code then} gets null if the connection was lost first. */
    void read(Event.Delivery delivery, Consumer<Sighting> then) {
        Body body = delivery.envelope().body();
        ByteBuffer bytes = body.bytes() == null
                ? ByteBuffer.allocate(body.length())
                : ByteBuffer.wrap(body.bytes()).position(body.length());
        fetchRest(delivery, bytes, then);
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private void fetchRest(Event.Delivery delivery, ByteBuffer bytes, Consumer<Sighting> then) {
        if (!bytes.hasRemaining()) {
            Item item = post.identify(place, delivery.envelope());
            world.trace(place, "gives", item);
            world.tally.count("deliveries of " + item.what());
            then.accept(reader.saw(item, delivery.deliveryCount(), Post.checksum(bytes.array())));
            return;
        }
        Request fetch = new Request.FetchPiece(delivery.envelope().body().id(), bytes.position() / Body.PIECE_BYTES);
        caller.call(fetch, Caller.Repeat.NEVER, answer -> {
            if (answer.reply() instanceof Reply.Piece piece) {
                fetchRest(delivery, bytes.put(piece.bytes()), then);
            } else if (answer.isCutOff()) {
                then.accept(null);
            } else {
                world.fail("The body of a delivered message is gone.", answer.refusal());
            }
        });
    }
}
