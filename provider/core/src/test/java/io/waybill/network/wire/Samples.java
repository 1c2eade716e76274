package io.waybill.network.wire;

import io.waybill.MessageClass;
import io.waybill.QueueInfo;
import io.waybill.QueueKind;
import io.waybill.QueueSettings;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.BodyType;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.Past;
import io.waybill.message.Requests;
import io.waybill.message.Stamp;
import io.waybill.protocol.BranchId;
import io.waybill.protocol.Event;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Operation;
import io.waybill.protocol.Receipt;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Frames of every kind, with fields drawn from a seed. */
public final class Samples {
    private final Random random;

    public Samples(long seed) {
        random = new Random(seed);
    }

    public static Head head(Address destination, boolean persistent) {
        return Head.encode(new Headers(
                new UUID(1, 2),
                BodyType.BYTES,
                persistent,
                4,
                3,
                0,
                0,
                destination,
                null,
                "c",
                null,
                Requests.NONE,
                Map.of("n", 1)));
    }

    public static Request.Send send(byte[] body, boolean persistent, Request.Unit unit, boolean streamed) {
        Address queue = Address.queue("q");
        return new Request.Send(queue, head(queue, persistent), body, body.length, unit, streamed);
    }

    /** Returns the frames as they follow one another on the wire. */
    public static byte[] bytes(Frame... frames) {
        Encoder out = new Encoder(64);
        for (Frame frame : frames) {
            byte[] payload = FrameCodec.write(frame, out);
            out.putRaw(payload, 0, payload.length);
        }
        return out.toByteArray();
    }

    List<Frame> frames() {
        List<Frame> frames = new ArrayList<>(List.of(
                new Frame.Open(uuid(), count(), count(), optional(), optional()),
                new Frame.Welcome(new Limits(number(), count(), number(), uuid(), uuid()), count()),
                new Frame.Heartbeat(),
                new Frame.Lane(300),
                new Frame.HangUp(),
                new Frame.Failure(number(), refusal())));
        requests().forEach(request -> frames.add(new Frame.Call(count(), number(), number(), request)));
        replies().forEach(reply -> frames.add(new Frame.Answer(number(), reply)));
        events().forEach(event -> frames.add(new Frame.Notice(event)));
        return frames;
    }

    public List<Request> requests() {
        byte[] body = body();
        return List.of(
                new Request.ClaimClientId(text()),
                new Request.CreateTemporary(address()),
                new Request.DeleteTemporary(address()),
                new Request.Goodbye(),
                new Request.OpenSession(),
                new Request.CloseSession(receipts(), receipts()),
                new Request.Sync(),
                new Request.CheckDestination(address()),
                new Request.StagePiece(count(), body(), flag()),
                new Request.Send(
                        address(), head(address(), flag()), body, body.length, pick(Request.Unit.values()), flag()),
                new Request.Send(
                        address(), head(address(), flag()), null, count(), pick(Request.Unit.values()), flag()),
                new Request.Send(
                        address(),
                        head(address(), flag()),
                        body,
                        body.length,
                        Request.Unit.LOCAL,
                        flag(),
                        new Past(
                                count(),
                                flag()
                                        ? null
                                        : new Stamp(
                                                MessageClass.NACK_Q_PURGED,
                                                flag(),
                                                flag(),
                                                optional(),
                                                optional(),
                                                optional(),
                                                optional()))),
                new Request.OpenConsumer(count(), address(), optional(), null, count()),
                new Request.OpenConsumer(
                        count(), address(), optional(), new Subscription(optional(), flag(), flag(), flag()), count()),
                new Request.CloseConsumer(count(), number()),
                new Request.Flow(count(), count(), number(), flag()),
                new Request.GiveBack(count(), count(), number()),
                new Request.Unsubscribe(text()),
                new Request.Browse(address(), optional(), number()),
                new Request.FetchPiece(number(), count()),
                new Request.Reject(count(), number(), optional()),
                new Request.Acknowledge(receipts(), count()),
                new Request.Commit(receipts(), count()),
                new Request.Rollback(receipts()),
                new Request.XaStart(branch(), flag(), number()),
                new Request.XaEnd(branch(), receipts(), count(), flag()),
                new Request.XaPrepare(branch()),
                new Request.XaCommit(branch(), flag()),
                new Request.XaRollback(branch()),
                new Request.XaRecover(),
                new Request.CreateQueue(text(), settings()),
                new Request.ConfigureQueue(text(), settings()),
                new Request.ListQueues(optional()),
                new Request.PurgeQueue(text()),
                new Request.DeleteQueue(text()),
                new Request.Administer(new Operation.Pause(text(), flag())));
    }

    List<Reply> replies() {
        return List.of(
                pick(Reply.Plain.values()),
                new Reply.Count(number()),
                new Reply.Piece(body()),
                new Reply.Result(body()),
                new Reply.Branches(List.of(branch(), branch())),
                new Reply.Queues(List.of(new QueueInfo(text(), settings(), number(), number(), count()))),
                new Reply.Browsed(List.of(new Reply.Glimpse(envelope(), count())), number()));
    }

    List<Event> events() {
        return List.of(
                new Event.Lost(refusal()),
                new Event.Delivery(count(), count(), number(), envelope(), count(), number(), flag(), flag()),
                new Event.Recall(count()),
                new Event.ConsumerEnded(count(), refusal()),
                new Event.Recheck());
    }

    private Envelope envelope() {
        byte[] bytes = body();
        Body body = pick(
                Body.inline(bytes), new Body(1L + count(), bytes.length, bytes), Body.stored(1L + count(), count()));
        Stamp stamp =
                new Stamp(pick(MessageClass.values()), flag(), flag(), optional(), optional(), optional(), optional());
        return new Envelope(head(address(), flag()), body, flag() ? stamp : null, optional(), uuid());
    }

    private Refusal refusal() {
        return new Refusal(pick(ErrorCode.values()), text(), flag(), null);
    }

    private QueueSettings settings() {
        return QueueSettings.DEFAULTS.withKind(pick(QueueKind.values())).withMaxMessages(count());
    }

    private List<Receipt> receipts() {
        return Stream.generate(() -> new Receipt(count(), number()))
                .limit(random.nextInt(4))
                .toList();
    }

    private BranchId branch() {
        return BranchId.of(random.nextInt(), bytes(64), bytes(64));
    }

    private Address address() {
        return new Address(pick(Address.Kind.values()), text());
    }

    private byte[] body() {
        return bytes(pick(1, 300, 70_000));
    }

    private byte[] bytes(int bound) {
        byte[] bytes = new byte[random.nextInt(bound)];
        random.nextBytes(bytes);
        return bytes;
    }

    private String optional() {
        return flag() ? text() : null;
    }

    private String text() {
        return pick("", "orders", "größe", "注文", "🚚").repeat(random.nextInt(30));
    }

    private UUID uuid() {
        return new UUID(random.nextLong(), random.nextLong());
    }

    private int count() {
        return random.nextInt(Integer.MAX_VALUE) >> random.nextInt(32);
    }

    private long number() {
        return random.nextLong() >> random.nextInt(64);
    }

    private boolean flag() {
        return random.nextBoolean();
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
