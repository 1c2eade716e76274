package io.waybill.cluster.data;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;

/**
 * Who a node is. Raft is safe only while a voter remembers what it has promised, so a node that has lost its directory
 * comes back with a new {@code id}, as a stranger under the old name.
 *
 * @param group {@link #NO_GROUP} until it founds or is invited to one
 */
public record Card(String name, UUID id, Standing standing, UUID group) {
    public static final UUID NO_GROUP = new UUID(0, 0);

    /** How far a node has come. The order is part of the wire format. */
    public enum Standing {
        /** Its directory is empty. */
        BLANK,
        /** Its directory is that of a single queue manager. */
        SINGLE,
        FOUNDING,
        JOINING,
        /** It has had a vote, and may have been removed since. */
        MEMBER,
        /** It is being made a single queue manager again. */
        DETACHING
    }

    /** Returns the name by which Raft knows it. */
    public String voter() {
        return name + "_" + id;
    }

    public static String nameOf(String voter) {
        return voter.substring(0, voter.lastIndexOf('_'));
    }

    public boolean hasGroup() {
        return !group.equals(NO_GROUP);
    }

    public Card as(Standing next, UUID inGroup) {
        return new Card(name, id, next, inGroup);
    }

    public byte[] encode() {
        return new Encoder(64)
                .putString(name)
                .putUuid(id)
                .putEnum(standing)
                .putUuid(group)
                .toByteArray();
    }

    public static Card decode(ByteBuffer bytes) {
        Decoder in = new Decoder(bytes.array(), bytes.arrayOffset(), bytes.remaining());
        return new Card(in.getString(), in.getUuid(), in.getEnum(List.of(Standing.values())), in.getUuid());
    }

    String text() {
        return name + " " + id + " " + standing + " " + group;
    }

    static Card parse(List<String> words) {
        return new Card(
                words.get(0),
                UUID.fromString(words.get(1)),
                Standing.valueOf(words.get(2)),
                UUID.fromString(words.get(3)));
    }
}
