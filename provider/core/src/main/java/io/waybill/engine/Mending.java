package io.waybill.engine;

import io.waybill.QueueSettings;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.Text;
import io.waybill.protocol.BranchId;
import io.waybill.store.Effect;
import io.waybill.store.Remains;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;

/** Makes the catalogue of a damaged store agree with the messages that are left, so that an engine can start on it. */
public final class Mending {
    /** What is left of one queue. {@code lost} leaves out what lost entries of the log had added. */
    public record Queue(String name, long whole, long lost) {}

    private final Remains remains;
    private final Map<Long, MessageQueue> queues = new TreeMap<>();

    private Mending(Remains remains) {
        this.remains = remains;
    }

    /** Mends the records, and returns the queues that had messages, by name. */
    public static List<Queue> mend(Remains remains, UUID guidIfLost) {
        Mending mending = new Mending(remains);
        mending.mendQueues();
        for (Map.Entry<String, byte[]> record : remains.records().entrySet()) {
            if (record.getKey().startsWith(PreparedRecords.KEY_PREFIX)) {
                record.setValue(mending.mendBranch(record.getValue()));
            }
        }
        mending.mendIdentity(guidIfLost);
        remains.records().put(Identity.COPIED, new byte[0]);
        return remains.counts().entrySet().stream()
                .map(count -> new Queue(
                        Objects.requireNonNull(mending.queues.get(count.getKey())).name,
                        count.getValue().whole(),
                        count.getValue().lost()))
                .sorted(Comparator.comparing(Queue::name))
                .toList();
    }

    /** Returns what to add to a restored store, so that it gets a new GUID as a salvaged one does. */
    public static Effect markAsCopy() {
        return new Effect.SetRecord(Identity.COPIED, new byte[0]);
    }

    private void mendQueues() {
        List<MessageQueue> recorded = new ArrayList<>();
        remains.records().forEach((key, value) -> {
            if (key.startsWith(Catalogue.KEY_PREFIX)) {
                recorded.add(MessageQueue.fromRecord(value));
            }
        });
        // Where a deletion was lost, the queue that took over the name keeps it.
        recorded.sort(Comparator.comparingLong(queue -> -queue.id));
        Set<String> names = new HashSet<>();
        for (MessageQueue queue : recorded) {
            if (queue.deleted || names.add(queue.name)) {
                queues.put(queue.id, queue);
            } else {
                standIn(queue.id, "An earlier queue named " + Text.quote(queue.name) + " is back");
            }
        }
        for (long id : remains.counts().keySet()) {
            if (!queues.containsKey(id)) {
                standIn(id, "A queue's name and settings are lost");
            }
        }
    }

    private void standIn(long id, String why) {
        MessageQueue queue = new MessageQueue(
                id, "salvaged." + id, MessageQueue.Role.APPLICATION, true, QueueSettings.DEFAULTS, null);
        queues.put(id, queue);
        remains.records().put(Catalogue.KEY_PREFIX + id, queue.toRecord());
        remains.damage().add(why + ". A salvage puts its messages in " + Text.quote(queue.name) + ".");
    }

    /** Leaves out the sends and receipts whose messages are lost, and keeps all other bytes as they are. */
    private byte[] mendBranch(byte[] record) {
        Decoder in = new Decoder(record);
        BranchId id = BranchId.read(in);
        in.getOptionalString();
        Encoder out = new Encoder(record.length).putRaw(record, 0, in.position());
        long lost = copyThoseThatPass(record, in, out, send -> remains.hold(PreparedRecords.skipSend(send)));
        lost += copyThoseThatPass(record, in, out, receipt -> {
            boolean whole = remains.hasRow(receipt.getVarLong(), receipt.getLong());
            receipt.getOptionalString();
            return whole;
        });
        if (lost > 0) {
            remains.damage()
                    .add("The prepared branch " + id + " has lost " + lost
                            + " of its messages, so committing it does only part of its work.");
        }
        return out.putRaw(record, in.position(), in.remaining()).toByteArray();
    }

    /** Copies a list, of which {@code test} reads one item at a time, and returns how many items it left out. */
    private static int copyThoseThatPass(byte[] record, Decoder in, Encoder out, Predicate<Decoder> test) {
        List<byte[]> kept = new ArrayList<>();
        int count = in.getVarInt();
        for (int i = 0; i < count; i++) {
            int start = in.position();
            if (test.test(in)) {
                kept.add(Arrays.copyOfRange(record, start, in.position()));
            }
        }
        out.putList(kept, (item, to) -> to.putRaw(item, 0, item.length));
        return count - kept.size();
    }

    /** A number that was used twice would overwrite a message, and one below a purge mark would discard it. */
    private void mendIdentity(UUID guidIfLost) {
        long next = remains.highestNumber() + 1;
        for (MessageQueue queue : queues.values()) {
            next = Math.max(next, Math.max(queue.id, queue.purgedBelow) + 1);
        }
        remains.records().put(Identity.KEY, Identity.advanced(remains.records().get(Identity.KEY), guidIfLost, next));
    }
}
