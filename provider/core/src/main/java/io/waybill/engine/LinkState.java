package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.LinkFrame;
import io.waybill.store.Effect;
import java.util.ArrayDeque;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How far this queue manager has come with one peer. It outlasts the link, a restart, and the peer's revocation. */
final class LinkState {
    static final String KEY_PREFIX = "link/";

    final String peer;
    /** What was refused, until the peer says that it has acted on that. */
    final ArrayDeque<LinkFrame.Objection> objections = new ArrayDeque<>();
    // The fields of LinkFrame.Standing.
    UUID peerGuid;
    long received;
    long receivedDurable;
    long sent;
    long confirmedDurable;
    private UUID formerGuid;
    private long formerReceived;

    private final Effects effects;

    LinkState(String peer, byte @Nullable [] record, Effects effects) {
        this.peer = peer;
        this.effects = effects;
        Decoder in = record == null ? null : new Decoder(record);
        LinkFrame.Standing standing = in == null ? LinkFrame.Standing.NONE : LinkFrame.Standing.read(in);
        peerGuid = standing.peer();
        received = standing.received();
        receivedDurable = standing.receivedDurable();
        formerGuid = standing.formerPeer();
        formerReceived = standing.formerReceived();
        sent = standing.sent();
        confirmedDurable = standing.confirmedDurable();
        if (in != null) {
            objections.addAll(in.getList(LinkFrame.Objection::read));
        }
    }

    LinkFrame.Standing standing() {
        return new LinkFrame.Standing(
                peerGuid, received, receivedDurable, formerGuid, formerReceived, sent, confirmedDurable);
    }

    void save() {
        effects.add(new Effect.SetRecord(
                KEY_PREFIX + peer,
                standing()
                        .write(new Encoder(80))
                        .putList(objections, LinkFrame.Objection::write)
                        .toByteArray()));
    }

    /** Refuses a peer with which messages would be lost or doubled, and otherwise notes its GUID. */
    void meet(LinkFrame.Greeting theirs, String self, UUID ownGuid) {
        if (theirs.guid().equals(ownGuid)) {
            throw copied(Text.quote(self) + " and " + Text.quote(peer) + " both claim the GUID " + ownGuid
                    + ", so one is a copy of the other.");
        }
        if (theirs.guid().equals(formerGuid)) {
            throw copied(Text.quote(peer) + " has come back with the GUID " + formerGuid
                    + ", which another queue manager of that name has replaced.");
        }
        refuseIfOlder(peer, theirs.guid(), theirs.standing(), ownGuid, standing());
        refuseIfOlder(self, ownGuid, standing(), theirs.guid(), theirs.standing());
        if (!theirs.guid().equals(peerGuid)) {
            formerGuid = peerGuid;
            formerReceived =
                    objections.isEmpty() ? received : objections.getFirst().sequence() - 1;
            peerGuid = theirs.guid();
            received = 0;
            receivedDurable = 0;
            confirmedDurable = 0;
            objections.clear();
            save();
        }
    }

    private static void refuseIfOlder(
            String name, UUID guid, LinkFrame.Standing own, UUID witness, LinkFrame.Standing seen) {
        long received = own.peer().equals(witness) ? own.received() : 0;
        if (seen.peer().equals(guid) && (own.sent() < seen.receivedDurable() || received < seen.confirmedDurable())) {
            throw copied(Text.quote(name)
                    + " has come back with older state than it had: its data is a copy, or was restored by hand.");
        }
    }

    static Refusal copied(String what) {
        return new Refusal(
                ErrorCode.PEER_IDENTITY,
                what
                        + " The link stays down, since messages could be lost or doubled. Stop the copy, or run 'identity reset' on it.");
    }
}
