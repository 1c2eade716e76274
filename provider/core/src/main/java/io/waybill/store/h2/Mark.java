package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.store.disk.Disk;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoint record. {@link Tables} says what its fields mean.
 *
 * @param sizes the number of records in each of {@link #COUNTED}
 */
record Mark(long storeId, long position, long reached, long highestId, boolean closed, List<Long> sizes) {
    static final String TABLE = "checkpoint";
    static final List<String> COUNTED =
            List.of("rows", "deliveries", "due", "totals", "pieces", "holds", "outstanding", "unheld", "records");
    static final Mark NONE = new Mark(0, 0, 0, 0, false, Collections.nCopies(COUNTED.size(), 0L));

    static byte[] key() {
        return Keys.of(0);
    }

    static Mark read(Disk disk, byte @Nullable [] stored) {
        if (stored == null) {
            return NONE;
        }
        Decoder in = new Decoder(stored);
        FormatFile.checkVersion(disk, in.getVarInt());
        return new Mark(
                in.getLong(),
                in.getVarLong(),
                in.getVarLong(),
                in.getVarLong(),
                in.getBoolean(),
                COUNTED.stream().map(table -> in.getVarLong()).toList());
    }

    long size(String table) {
        return sizes.get(COUNTED.indexOf(table));
    }

    byte[] toBytes() {
        Encoder out = new Encoder(96).putVarLong(FormatFile.VERSION).putLong(storeId);
        out.putVarLong(position).putVarLong(reached).putVarLong(highestId).putBoolean(closed);
        sizes.forEach(out::putVarLong);
        return out.toByteArray();
    }
}
