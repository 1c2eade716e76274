package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.codec.Strings;
import io.waybill.message.Envelope;
import io.waybill.store.Deliveries;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import io.waybill.store.Row;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bytes of effects in the log, and of rows and deliveries there and in H2. */
final class Formats {
    private static final int PUT_ROW = 1;
    private static final int REMOVE_ROW = 2;
    private static final int SET_DELIVERIES = 3;
    private static final int PUT_PIECE = 4;
    private static final int HOLD_BODY = 5;
    private static final int SET_RECORD = 6;

    private Formats() {}

    /** Writes a durable effect. */
    static void writeEffect(Effect effect, Encoder out) {
        if (effect instanceof Effect.PutRow put) {
            writeRow(
                    put.row(),
                    out.putByte(PUT_ROW)
                            .putVarLong(put.row().queueId())
                            .putLong(put.row().key()));
        } else if (effect instanceof Effect.RemoveRow remove) {
            out.putByte(REMOVE_ROW).putVarLong(remove.queueId()).putLong(remove.key());
        } else if (effect instanceof Effect.SetDeliveries set) {
            writeDeliveries(
                    set.deliveries(),
                    out.putByte(SET_DELIVERIES).putVarLong(set.queueId()).putLong(set.key()));
        } else if (effect instanceof Effect.PutPiece piece) {
            out.putByte(PUT_PIECE)
                    .putVarLong(piece.bodyId())
                    .putVarLong(piece.index())
                    .putBytes(piece.bytes());
        } else if (effect instanceof Effect.HoldBody hold) {
            out.putByte(HOLD_BODY).putVarLong(hold.bodyId()).putInt(hold.change());
        } else {
            Effect.SetRecord record = (Effect.SetRecord) effect;
            out.putByte(SET_RECORD).putString(record.key()).putBytes(record.value());
        }
    }

    /** Reads all the effects of a log entry, or of a block of a backup. */
    @SuppressWarnings("ByteBufferBackingArray")
    static void readEffects(ByteBuffer bytes, Consumer<Effect> each) {
        Decoder in = new Decoder(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        while (in.remaining() > 0) {
            each.accept(readEffect(in));
        }
    }

    static Effect readEffect(Decoder in) {
        int type = in.getByte();
        return switch (type) {
            case PUT_ROW -> new Effect.PutRow(readRow(in.getVarLong(), in.getLong(), true, in));
            case REMOVE_ROW -> new Effect.RemoveRow(in.getVarLong(), in.getLong(), true);
            case SET_DELIVERIES -> new Effect.SetDeliveries(in.getVarLong(), in.getLong(), readDeliveries(in), true);
            case PUT_PIECE -> new Effect.PutPiece(in.getVarLong(), in.getVarInt(), in.getBytes(), true);
            case HOLD_BODY -> new Effect.HoldBody(in.getVarLong(), in.getInt(), true);
            case SET_RECORD -> new Effect.SetRecord(in.getString(), in.getOptionalBytes());
            default -> throw Decoder.malformed("the log has an effect of the unknown type " + type);
        };
    }

    static Encoder writeRow(Row row, Encoder out) {
        out.putBoolean(row.transactional()).putVarLong(row.arrivedAtMs());
        // Most rows never expire, and this makes that a single zero.
        out.putVarLong((row.expiresAtMs() + 1) & Long.MAX_VALUE).putVarLong(row.deliverAtMs());
        row.envelope().write(out, false);
        return out;
    }

    static Row readRow(long queueId, long key, boolean durable, Decoder in) {
        boolean transactional = in.getBoolean();
        long arrivedAtMs = in.getVarLong();
        long expiresAtMs = (in.getVarLong() - 1) & Long.MAX_VALUE;
        long deliverAtMs = in.getVarLong();
        return new Row(queueId, key, Envelope.read(in), durable, transactional, arrivedAtMs, expiresAtMs, deliverAtMs);
    }

    static Encoder writeDeliveries(Deliveries deliveries, Encoder out) {
        out.putVarLong(deliveries.count()).putVarLong(deliveries.charged());
        return out.putBoolean(deliveries.outstanding()).putVarLong(deliveries.notBeforeMs());
    }

    static Deliveries readDeliveries(Decoder in) {
        return new Deliveries(in.getVarInt(), in.getVarInt(), in.getBoolean(), in.getVarLong());
    }

    static Row storedRow(byte[] key, byte[] value) {
        return readRow(Keys.part(key, 0), Keys.part(key, 1), true, new Decoder(value));
    }

    static Effect.SetDeliveries storedDeliveries(byte[] key, byte[] value) {
        return new Effect.SetDeliveries(Keys.part(key, 0), Keys.part(key, 1), readDeliveries(new Decoder(value)), true);
    }

    static Effect.SetRecord storedRecord(byte[] key, byte[] value) {
        return new Effect.SetRecord(Strings.decode(key, 0, key.length), value);
    }

    static byte[] totals(long messages, long bytes) {
        return new Encoder(20).putVarLong(messages).putVarLong(bytes).toByteArray();
    }

    static Recovered.Totals readTotals(byte @Nullable [] stored) {
        if (stored == null) {
            return new Recovered.Totals(0, 0);
        }
        Decoder in = new Decoder(stored);
        return new Recovered.Totals(in.getVarLong(), in.getVarLong());
    }
}
