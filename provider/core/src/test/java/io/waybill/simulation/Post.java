package io.waybill.simulation;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.history.Deadlines;
import io.waybill.history.Item;
import io.waybill.history.Mail;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.BodyType;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.Requests;
import io.waybill.message.Stamp;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.CRC32C;

/** Makes up messages, and says what a received one is. */
final class Post {
    static final List<String> SELECTORS = List.of("JMSCorrelationID = 'key 0'", "colour > 0");

    /** Bodies are cut from this, which is quicker than making each up. */
    private static final byte[] NOISE = new byte[1 << 16];

    static {
        new Random(0).nextBytes(NOISE);
    }

    /** A message, as the history and as the queue manager know it. */
    @SuppressWarnings("ArrayRecordComponent")
    record Draft(Mail mail, Address address, Head head, byte[] body) {}

    private final World world;
    private final Dice dice;
    private int lastId;

    Post(World world) {
        this.world = world;
        this.dice = world.dice;
    }

    Draft draft(Machine from, String producer, boolean transactional) {
        Machine to = dice.pick(world.machines);
        int kind = to.equals(from) ? dice.nextInt(8) : -1;
        Mail.Route route = kind < 0 ? Mail.Route.REMOTE : kind == 0 ? Mail.Route.TOPIC : Mail.Route.LOCAL;
        List<String> queues = kind == 0
                ? Place.SUBSCRIPTIONS
                : kind == 1 ? List.of(Place.PLAIN, Place.SMALL) : List.of(dice.pick(Place.QUEUES));
        Address address = switch (route) {
            case LOCAL -> Address.queue(String.join(",", queues));
            case TOPIC -> Address.topic(Place.TOPIC);
            case REMOTE -> Address.queue(new Place(to, queues.get(0)).toString());
        };
        Headers headers = headers(address, requests(transactional));
        return draft(to, route, queues, headers, body(), producer, transactional);
    }

    /** Returns a persistent message with no timers, which a sound queue manager has no reason to refuse or drop. */
    Draft plain(Machine from, Machine to, String producer, boolean transactional) {
        boolean local = to.equals(from);
        Address address = Address.queue(local ? Place.PLAIN : new Place(to, Place.PLAIN).toString());
        Map<String, Object> properties = Map.of(Msmq.APP_SPECIFIC, ++lastId);
        Headers headers = new Headers(
                dice.uuid(), BodyType.BYTES, true, 4, 0, 0, 0, address, null, null, null, Requests.NONE, properties);
        return draft(
                to,
                local ? Mail.Route.LOCAL : Mail.Route.REMOTE,
                List.of(Place.PLAIN),
                headers,
                Arrays.copyOf(NOISE, 100),
                producer,
                transactional);
    }

    private Draft draft(
            Machine to,
            Mail.Route route,
            List<String> queues,
            Headers headers,
            byte[] body,
            String producer,
            boolean transactional) {
        Requests requests = headers.requests();
        Head head = Head.encode(headers);
        boolean durable = head.isDurable(transactional) || (transactional && route == Mail.Route.REMOTE);
        String lane = producer + " " + headers.priority() + " " + durable + " " + head.groupId();
        Mail mail = new Mail(
                lastId,
                headers.delayMs() == 0 ? lane : null,
                route,
                queues.stream().map(queue -> new Place(to, queue).toString()).toList(),
                headers.persistent(),
                requests.acknowledge(),
                requests.journal(),
                deadlines(headers),
                checksum(body));
        return new Draft(mail, headers.destination(), head, body);
    }

    private Deadlines deadlines(Headers headers) {
        long nowMs = world.history.elapsedMs();
        long toReachMs = headers.requests().timeToReachQueueMs();
        return new Deadlines(
                headers.timeToLiveMs() == 0 ? Deadlines.NEVER : nowMs + headers.timeToLiveMs(),
                toReachMs == Requests.UNSET ? Deadlines.NEVER : nowMs + toReachMs);
    }

    private Headers headers(Address address, Requests requests) {
        Map<String, Object> properties = new LinkedHashMap<>();
        properties.put(Msmq.APP_SPECIFIC, ++lastId);
        properties.put("colour", dice.nextInt(3));
        if (dice.oneIn(8)) {
            properties.put(Head.GROUP_ID, "group " + dice.nextInt(2));
        }
        long timeToLiveMs = dice.oneIn(5) ? someMs() : 0;
        return new Headers(
                dice.uuid(),
                BodyType.BYTES,
                !dice.oneIn(5),
                dice.oneIn(4) ? dice.nextInt(10) : 4,
                0,
                timeToLiveMs,
                dice.oneIn(20) ? Math.min(someMs(), timeToLiveMs == 0 ? Long.MAX_VALUE : timeToLiveMs - 1) : 0,
                address,
                null,
                "key " + dice.nextInt(3),
                null,
                requests,
                properties);
    }

    private long someMs() {
        return dice.skewed(world.thinkingUs / 5);
    }

    private Requests requests(boolean transactional) {
        if (dice.oneIn(3)) {
            return Requests.NONE;
        }
        int acknowledge = dice.nextBoolean() ? 15 : dice.nextInt(16);
        int journal = dice.nextInt(5) - 1;
        boolean ownDeadLetters = transactional && journal > 0 && (journal & Msmq.DEADLETTER) != 0 && dice.nextBoolean();
        return new Requests(
                acknowledge,
                acknowledge == 0 ? null : Place.ACKNOWLEDGMENTS,
                journal,
                ownDeadLetters ? Place.DEAD : null,
                dice.oneIn(12) ? someMs() : Requests.UNSET,
                false,
                0,
                0,
                null,
                MessageClass.NORMAL,
                null);
    }

    private byte[] body() {
        boolean inPieces = world.bodyBytes > 100_000 && dice.oneIn(100);
        byte[] body = new byte
                [inPieces
                        ? Body.PIECE_BYTES + dice.skewed(Body.PIECE_BYTES)
                        : dice.oneIn(3) ? dice.nextInt(world.bodyBytes) : dice.skewed(world.bodyBytes)];
        for (int at = 0; at < body.length; at += NOISE.length / 2) {
            System.arraycopy(
                    NOISE, dice.nextInt(NOISE.length / 2), body, at, Math.min(NOISE.length / 2, body.length - at));
        }
        return body;
    }

    static int checksum(byte[] body) {
        CRC32C crc = new CRC32C();
        crc.update(body);
        return (int) crc.getValue();
    }

    /** Tells from what an application can read of a message which item of the history it is. */
    Item identify(Place found, Envelope envelope) {
        Headers headers = envelope.head().headers();
        int id = (Integer) headers.properties().get(Msmq.APP_SPECIFIC);
        if (!found.holdsNews()) {
            return new Item(Item.Kind.MESSAGE, id, found.toString(), envelope.messageClass());
        }
        Stamp stamp = envelope.stamp();
        String queue =
                stamp.subscription() == null ? stamp.destinationQueue() : Place.SUBSCRIPTION + stamp.subscription();
        Item.Kind kind = switch (found.queue()) {
            case Place.ACKNOWLEDGMENTS -> Item.Kind.ACKNOWLEDGMENT;
            case Place.PLAIN_JOURNAL -> Item.Kind.QUEUES_COPY;
            case Msmq.SYSTEM_JOURNAL -> Item.Kind.SENDERS_COPY;
            default -> Item.Kind.DEAD_LETTER;
        };
        if (!queue.contains("\\")) {
            return new Item(kind, id, new Place(found.machine(), queue).toString(), stamp.messageClass());
        }
        Item item = new Item(kind, id, queue, stamp.messageClass());
        return item.isDoubt()
                ? item.issuedBy(
                        kind == Item.Kind.DEAD_LETTER
                                ? found.machine().name
                                : envelope.source().toString())
                : item;
    }
}
