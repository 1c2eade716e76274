package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Past;
import io.waybill.message.Requests;
import io.waybill.message.Stamp;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Request;
import io.waybill.security.Right;
import io.waybill.store.Store;
import java.util.List;

/** Checks what a client sends, and makes a parcel of it. */
final class Intake {
    /** What a sender may stream before it hears that the disk is full. */
    private static final long GRACE_BYTES = 16 << 20;

    private final Store store;
    private final Bodies bodies;
    private final Directory directory;
    private final Notices notices;
    private final KeyRing keys;
    private final DeadLetters deadLetters;
    private final Identity identity;
    private final long maxMessageSize;

    Intake(
            Store store,
            Bodies bodies,
            Directory directory,
            Notices notices,
            KeyRing keys,
            DeadLetters deadLetters,
            Identity identity,
            long maxMessageSize) {
        this.store = store;
        this.bodies = bodies;
        this.directory = directory;
        this.notices = notices;
        this.keys = keys;
        this.deadLetters = deadLetters;
        this.identity = identity;
        this.maxMessageSize = maxMessageSize;
    }

    void stage(ClientSession session, Request.StagePiece piece) {
        if (piece.index() == 0) {
            dropStaged(session);
            session.staging = new ClientSession.Staging(bodies.begin(), 0, 0, piece.durable());
        }
        ClientSession.Staging staging = session.staging;
        if (staging == null || staging.pieces() != piece.index()) {
            throw interrupted();
        }
        try {
            int length = piece.bytes().length;
            if (length == 0 || length > Body.PIECE_BYTES || staging.length() % Body.PIECE_BYTES != 0) {
                throw Decoder.malformed("a piece of a body has the wrong size");
            }
            Limits.checkSize(staging.length() + length, maxMessageSize);
            refuseIfFull();
            bodies.putPiece(staging.bodyId(), piece.index(), piece.bytes(), staging.durable());
            session.staging = new ClientSession.Staging(
                    staging.bodyId(), piece.index() + 1, staging.length() + length, staging.durable());
        } catch (Refusal refusal) {
            dropStaged(session);
            throw refusal;
        }
    }

    void dropStaged(ClientSession session) {
        ClientSession.Staging staging = session.staging;
        if (staging != null) {
            bodies.release(staging.body(), false);
            session.staging = null;
        }
    }

    /** Makes the parcel, which takes over the hold on a staged body. */
    Parcel wrap(ClientSession session, Request.Send send, long nowMs) {
        boolean transactional = send.unit() != Request.Unit.NONE;
        Requests requests = send.head().requests();
        Stamp stamp = requests.connectorType() == null
                ? null
                : new Stamp(requests.connectorClass(), false, false, null, null, requests.responseFormatName(), null);
        Envelope envelope = new Envelope(send.head(), body(session, send), stamp, session.user(), identity.guid());
        boolean durable = send.head().isDurable(transactional)
                || (transactional
                        && !send.address().isTopic()
                        && directory.leaves(send.address().name()));
        return new Parcel(send.address(), new Letter(envelope, transactional, durable), nowMs, session.client.origin);
    }

    /** Gives an imported message its age and its stamp. Only a connector may choose a message's class. */
    Parcel withPast(Parcel parcel, Request.Send send) {
        Past past = send.past();
        if (past == null) {
            return parcel;
        }
        if (send.unit() != Request.Unit.LOCAL || send.address().isTopic()) {
            throw Decoder.malformed("an import goes to a queue, in a local transaction");
        }
        Envelope envelope = parcel.letter().envelope();
        MessageQueue queue = directory.target(envelope.sender(), send.address().name());
        if (past.stamp() != null) {
            directory.require(envelope.sender(), Right.CONNECTOR, queue.name);
            envelope = envelope.withStamp(past.stamp());
        }
        // The transaction is the importer's and not the sender's, so a non-transactional queue has no quarrel with it.
        Letter letter = new Letter(
                envelope, queue.settings.kind().accepts(true), parcel.letter().durable());
        return new Parcel(parcel.address(), letter, parcel.sentAtMs() - past.ageMs(), parcel.origin(), true);
    }

    private static Body body(ClientSession session, Request.Send send) {
        byte[] bytes = send.body();
        if (bytes != null) {
            if (bytes.length > Body.PIECE_BYTES) {
                throw Decoder.malformed("a large body must come in pieces");
            }
            return Body.inline(bytes);
        }
        ClientSession.Staging staging = session.staging;
        if (staging == null
                || staging.length() != send.bodyLength()
                || staging.durable() != (send.head().persistent() || send.unit() != Request.Unit.NONE)) {
            throw interrupted();
        }
        session.staging = null;
        return staging.body();
    }

    /** Checks the size, the disk, and what the sender asked for. */
    void check(Client client, Parcel parcel, boolean streamed) {
        Letter letter = parcel.letter();
        Limits.checkSize(letter.envelope().size(), maxMessageSize);
        Requests requests = letter.requests();
        deadLetters.checkRequest(requests, letter.transactional());
        String adminQueue = requests.adminQueue();
        if (adminQueue != null) {
            notices.adminQueue(client.user, adminQueue);
        }
        if (requests.authLevel() != 0
                && keys.all().isEmpty()
                && !parcel.address().isTopic()
                && directory.leaves(parcel.address().name())) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_NO_INTERNAL_USER_CERT,
                    "The queue manager has no key to sign with. Make one with 'key create'.");
        }
        if (store.full() == null) {
            client.bytesPastFull = 0;
            return;
        }
        client.recheck();
        client.bytesPastFull += Entry.weight(letter.envelope());
        if (!streamed || letter.transactional() || client.bytesPastFull > GRACE_BYTES) {
            refuseIfFull();
        }
    }

    void checkConnector(Parcel parcel, List<Parcel.Placement> queues) {
        if (parcel.letter().requests().connectorType() == null) {
            return;
        }
        String user = parcel.letter().envelope().sender();
        if (parcel.address().isTopic()) {
            directory.require(user, Right.CONNECTOR, parcel.address().name());
        } else {
            queues.forEach(placement -> directory.require(
                    user,
                    Right.CONNECTOR,
                    placement.remote() == null
                            ? placement.queue().name
                            : placement.remote().rightName()));
        }
    }

    private void refuseIfFull() {
        String full = store.full();
        if (full != null) {
            throw new Refusal(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, full);
        }
    }

    private static Refusal interrupted() {
        return new Refusal(ErrorCode.INTERRUPTED, "The earlier pieces of a large body were lost. Send it again.");
    }
}
