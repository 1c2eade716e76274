package io.waybill.engine;

import io.waybill.codec.Encoder;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.Requests;
import io.waybill.message.Seal;
import io.waybill.message.Transit;
import io.waybill.protocol.LinkFrame;
import io.waybill.security.Keys;
import io.waybill.security.Sealing;
import io.waybill.store.Row;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns one row of an outgoing queue into what goes on the link. At its source, that qualifies its names and seals it. */
final class Packing {
    final Entry entry;

    private final Transit transit;
    private final Forwarding parts;
    private final @Nullable Sealing sealing;
    private int pieces;

    Packing(Entry entry, Forwarding parts) {
        this.entry = entry;
        this.transit = Objects.requireNonNull(entry.envelope().transit());
        this.parts = parts;
        Requests requests = entry.envelope().head().requests();
        List<Keys> keys = requests.privLevel() == 0 ? List.of() : parts.peers().keysOf(transit.destination());
        this.sealing = transit.isForeign() || !requests.isSealed()
                ? null
                : new Sealing(keys.isEmpty() ? null : keys.get(keys.size() - 1), requests.privLevel());
    }

    /** Returns whether a message is private, and its source has no key to make it so. */
    static boolean lacksKey(Letter letter, String destination, Peers peers) {
        return letter.requests().privLevel() != 0 && peers.keysOf(destination).isEmpty();
    }

    /** Returns what a signature covers besides the body. */
    static byte[] statement(Envelope envelope, Transit transit, boolean transactional) {
        Encoder out = new Encoder(256)
                .putBytes(envelope.head().bytes())
                .putString(envelope.sender())
                .putUuid(envelope.source());
        out.putString(transit.source()).putString(transit.destination()).putString(transit.queue());
        return out.putBoolean(transactional)
                .putVarLong(envelope.messageClass().value())
                .toByteArray();
    }

    /** Returns whether the body must be read from the store, and go ahead in pieces. */
    boolean hasPiecesLeft() {
        return entry.envelope().body().bytes() == null
                && pieces < entry.envelope().body().pieces();
    }

    int nextPiece() {
        return pieces;
    }

    LinkFrame.Piece piece(long round, byte[] stored) {
        int index = pieces++;
        byte[] bytes = sealing == null ? stored : sealing.piece(stored);
        Seal seal = transit.seal();
        String wrapping = sealing != null
                ? sealing.lastWrapping()
                : seal != null && index < seal.wrappings().size()
                        ? seal.wrappings().get(index)
                        : null;
        return new LinkFrame.Piece(
                round,
                index,
                bytes,
                entry.row.durable(),
                sealing != null || seal != null ? transit.destination() : null,
                wrapping);
    }

    LinkFrame.Consignment finish() {
        Envelope stored = entry.envelope();
        byte[] inline = pieces > 0 ? null : stored.body().bytes();
        Body body = inline == null
                ? Body.stored(1, stored.body().length())
                : Body.inline(sealing == null ? inline : sealing.piece(inline));
        Envelope envelope = transit.isForeign()
                ? stored.withBody(body)
                : new Envelope(
                        qualified(stored.head()),
                        body,
                        stored.stamp(),
                        Peers.qualified(transit.source(), stored.sender()),
                        stored.source(),
                        null);
        boolean transactional = entry.row.transactional();
        Seal seal = sealing == null
                ? transit.seal()
                : sealing.finish(
                        statement(envelope, transit, transactional),
                        stored.head().requests().authLevel() == 0
                                ? List.of()
                                : parts.keys().all());
        return new LinkFrame.Consignment(
                Row.sequence(entry.key),
                envelope.withTransit(transit.leaving(parts.wall().nowMs(), seal)),
                transactional,
                entry.row.durable());
    }

    /** Makes the queues that answers go to mean the same at the destination. */
    private Head qualified(Head head) {
        String adminQueue = head.requests().adminQueue();
        if (adminQueue == null && !head.hasReplyTo()) {
            return head;
        }
        String self = parts.peers().self;
        Headers headers = head.headers();
        Address replyTo = headers.replyTo();
        return Head.encode(headers.withAnswersTo(
                replyTo == null || replyTo.isTopic()
                        ? replyTo
                        : Address.queue(PathName.qualified(self, replyTo.name())),
                adminQueue == null
                        ? headers.requests()
                        : headers.requests().withAdminQueue(PathName.qualified(self, adminQueue))));
    }
}
