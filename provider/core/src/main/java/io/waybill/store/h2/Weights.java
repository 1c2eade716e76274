package io.waybill.store.h2;

import io.waybill.store.Effect;
import io.waybill.store.Row;
import org.jspecify.annotations.Nullable;

/** Estimates of the heap that waiting work takes. */
final class Weights {
    static final int EFFECT = 128;

    private static final int ROW = 256;

    private Weights() {}

    static long of(Effect effect) {
        if (effect instanceof Effect.PutRow put) {
            return EFFECT + of(put.row());
        } else if (effect instanceof Effect.PutPiece piece) {
            return EFFECT + (long) piece.bytes().length;
        } else if (effect instanceof Effect.SetRecord record) {
            byte[] value = record.value();
            return EFFECT + (long) record.key().length() + (value == null ? 0 : value.length);
        }
        return EFFECT;
    }

    static long of(@Nullable Row row) {
        return row == null ? 0 : ROW + residentBytes(row);
    }

    static long residentBytes(Row row) {
        return (long) row.envelope().head().bytes().length
                + row.envelope().body().residentBytes();
    }
}
