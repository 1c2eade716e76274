package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Requests;
import io.waybill.message.Seal;
import io.waybill.message.Transit;
import io.waybill.protocol.LinkFrame;
import io.waybill.security.Opening;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns what comes off a link into parcels: it stages the pieces of a body, and at the destination opens the seal. */
final class Unpacking {
    /** A parcel, which has a hold on its stored body, or else why there is none. */
    record Result(@Nullable Parcel parcel, Opening.@Nullable Flaw flaw) {}

    private final Forwarding parts;
    private final String peer;
    private long bodyId;
    private int pieces;
    private long length;
    private boolean durable;
    private @Nullable Opening opening;

    Unpacking(Forwarding parts, String peer) {
        this.parts = parts;
        this.peer = peer;
    }

    void stage(LinkFrame.Piece piece) {
        if (piece.index() == 0) {
            drop();
            bodyId = parts.bodies().begin();
            durable = piece.durable();
            opening =
                    parts.peers().self.equals(piece.sealedFor()) ? parts.keys().open() : null;
        }
        if (piece.index() != pieces
                || piece.bytes().length == 0
                || length % Body.PIECE_BYTES != 0
                || length > Integer.MAX_VALUE) {
            throw Decoder.malformed("a piece of a body is out of place");
        }
        length += piece.bytes().length;
        // The rest of a message that is too large is only counted. It meets its objection when it is complete.
        if (parts.arrivals().takesSize(length)) {
            parts.bodies()
                    .putPiece(
                            bodyId,
                            pieces,
                            opening == null ? piece.bytes() : opening.piece(piece.bytes(), piece.wrapping()),
                            durable);
        }
        pieces++;
    }

    Result finish(LinkFrame.Consignment message) {
        Body body = message.envelope().body();
        if (body.isStored() && (bodyId == 0 || length != body.length() || durable != message.durable())) {
            throw Decoder.malformed("a body differs from the pieces that went before it");
        } else if (!body.isStored()) {
            drop();
        }
        Result result = unpack(message, body.isStored() ? Body.stored(bodyId, body.length()) : body);
        bodyId = result.parcel() == null ? bodyId : 0;
        drop();
        return result;
    }

    private Result unpack(LinkFrame.Consignment message, Body given) {
        Envelope envelope = message.envelope();
        Transit transit = message.transit();
        Requests requests = envelope.head().requests();
        Opening.Flaw flaw = parts.arrivals().screen(peer, message);
        boolean isHome = transit.destination().equals(parts.peers().self);
        if (opening != null && !isHome) {
            // Otherwise a relay could have what it carries decrypted here, and sent on to itself.
            throw Decoder.malformed("pieces that were sealed for this queue manager belong to a message for another");
        }
        Body body = given;
        if (flaw == null && isHome && (requests.isSealed() || opening != null)) {
            Seal seal = Objects.requireNonNullElse(transit.seal(), new Seal(List.of(), List.of()));
            Opening opened = opening == null ? parts.keys().open() : opening;
            byte[] inline = body.bytes();
            if (inline != null) {
                body = Body.inline(opened.piece(
                        inline,
                        seal.wrappings().isEmpty() ? null : seal.wrappings().get(0)));
            } else if (opening == null) {
                throw Decoder.malformed("the pieces of a sealed body were not sent as such");
            }
            flaw = opened.finish(
                    requests,
                    Packing.statement(envelope, transit, message.transactional()),
                    seal.signatures(),
                    parts.peers().keysOf(transit.source()));
        }
        if (flaw != null) {
            return new Result(null, flaw);
        }
        long nowMs = parts.wall().nowMs();
        // At a relay a message that claims a signature always has a seal, which tells readers that nobody has checked
        // it.
        Seal unopened = isHome || !requests.isSealed()
                ? null
                : Objects.requireNonNullElse(transit.seal(), new Seal(List.of(), List.of()));
        Envelope arrived = new Envelope(
                envelope.head(),
                body,
                envelope.stamp(),
                envelope.sender(),
                envelope.source(),
                transit.arrived(peer, nowMs, unopened));
        return new Result(
                Parcel.forwarded(new Letter(arrived, message.transactional(), message.durable()), nowMs), null);
    }

    /** Forgets the pieces of a message that will not follow. */
    void drop() {
        parts.bodies().release(Body.stored(bodyId, 0), false);
        bodyId = 0;
        pieces = 0;
        length = 0;
        opening = null;
    }
}
