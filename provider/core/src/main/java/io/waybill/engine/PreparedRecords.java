package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.protocol.BranchId;
import io.waybill.store.Effect;
import io.waybill.store.Found;
import io.waybill.store.Recovered;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps each prepared branch as a record of the catalogue: its durable sends with their places, and its receipts. */
final class PreparedRecords {
    static final String KEY_PREFIX = "branch/";
    /** Added to a placement's failure, if the name of a remote queue follows it. */
    private static final int REMOTE = 1 << 16;

    private final Effects effects;
    private final Catalogue catalogue;
    private final Backlog backlog;
    private final Bodies bodies;
    private final Router router;

    PreparedRecords(Effects effects, Catalogue catalogue, Backlog backlog, Bodies bodies, Router router) {
        this.effects = effects;
        this.catalogue = catalogue;
        this.backlog = backlog;
        this.bodies = bodies;
        this.router = router;
    }

    void write(Branch branch) {
        List<Parcel.Routed> sends = durableSends(branch);
        List<Entry> received = new ArrayList<>(branch.work.received);
        received.removeIf(entry -> !entry.row.durable());
        Encoder out = new Encoder(256 + (int) Math.min(branch.work.residentBytes, Body.PIECE_BYTES));
        branch.id.write(out);
        out.putString(branch.user).putList(sends, PreparedRecords::writeSend);
        out.putList(
                received,
                (entry, to) -> to.putVarLong(entry.queue.id).putLong(entry.key).putString(entry.rejection));
        out.putVarLong(branch.preparedAtMs);
        effects.add(new Effect.SetRecord(KEY_PREFIX + branch.id, out.toByteArray()));
        sends.forEach(send -> bodies.hold(send.parcel().body(), true));
    }

    void erase(Branch branch) {
        effects.add(new Effect.SetRecord(KEY_PREFIX + branch.id, null));
        durableSends(branch).forEach(send -> bodies.release(send.parcel().body(), true));
    }

    private static List<Parcel.Routed> durableSends(Branch branch) {
        List<Parcel.Routed> sends = new ArrayList<>(branch.work.routed);
        sends.removeIf(send -> !send.parcel().letter().durable());
        return sends;
    }

    private static void writeSend(Parcel.Routed send, Encoder out) {
        Parcel parcel = send.parcel();
        parcel.address().write(out);
        parcel.letter().envelope().write(out, false);
        out.putLong(parcel.sentAtMs()).putList(send.placements(), (placement, to) -> {
            MessageClass failure = placement.failure();
            to.putVarLong(placement.queue().id)
                    .putVarLong((failure == null ? 0 : failure.value()) | (placement.remote() == null ? 0 : REMOTE));
            Remote remote = placement.remote();
            if (remote != null) {
                to.putString(remote.manager()).putString(remote.queue());
            }
        });
    }

    /** Rebuilds the prepared branches, with their reservations and the messages that they hold. */
    List<Branch> read(Recovered recovered, long nowMs) {
        List<Branch> branches = new ArrayList<>();
        for (Map.Entry<String, byte[]> record : recovered.records().entrySet()) {
            if (record.getKey().startsWith(KEY_PREFIX)) {
                Decoder in = new Decoder(record.getValue());
                Branch branch = new Branch(BranchId.read(in), in.getOptionalString());
                branch.prepared = true;
                branch.work.routed = in.getList(this::readSend);
                branch.work.routed.forEach(send -> branch.work.sends.add(send.parcel()));
                branch.work.received.addAll(in.getList(receipt -> readReceipt(receipt, recovered)));
                branch.preparedAtMs = in.remaining() > 0 ? in.getVarLong() : nowMs;
                branches.add(branch);
            }
        }
        return branches;
    }

    private Parcel.Routed readSend(Decoder in) {
        Parcel parcel = new Parcel(Address.read(in), new Letter(Envelope.read(in), true, true), in.getLong(), "");
        List<Parcel.Placement> placements = new ArrayList<>();
        for (int count = in.getVarInt(); count > 0; count--) {
            MessageQueue queue = catalogue.withId(in.getVarLong());
            int flagged = in.getVarInt();
            int failure = flagged & ~REMOTE;
            Remote remote = remote(flagged, in);
            // A temporary queue or a plain subscription ended with the process.
            if (queue != null) {
                placements.add(new Parcel.Placement(queue, failure == 0 ? null : MessageClass.of(failure), remote));
            }
        }
        Parcel.Routed routed = new Parcel.Routed(parcel, placements);
        router.reserve(routed, 1);
        bodies.hold(parcel.body(), false);
        return routed;
    }

    /** Reads past a send, and returns its body. */
    static Body skipSend(Decoder in) {
        Address.read(in);
        Body body = Envelope.read(in).body();
        in.getLong();
        for (int count = in.getVarInt(); count > 0; count--) {
            in.getVarLong();
            remote(in.getVarInt(), in);
        }
        return body;
    }

    private static @Nullable Remote remote(int flagged, Decoder in) {
        return (flagged & REMOTE) == 0 ? null : new Remote(in.getString(), in.getString());
    }

    private Entry readReceipt(Decoder in, Recovered recovered) {
        long queueId = in.getVarLong();
        MessageQueue queue = catalogue.withId(queueId);
        Found found = recovered.row(queueId, in.getLong());
        if (queue == null || found == null) {
            throw new Refusal(
                    ErrorCode.STORE_DAMAGED, "A prepared XA branch holds a message that the store does not have.");
        }
        Entry entry = Entry.of(queue, found);
        queue.window.put(entry);
        backlog.hold(entry, null);
        entry.rejection = in.getOptionalString();
        return entry;
    }
}
