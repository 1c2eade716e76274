package io.waybill.store.disk;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import org.jspecify.annotations.Nullable;

/** The error for stored data that cannot be trusted. */
public final class Damage {
    private Damage() {}

    public static Refusal of(Disk disk, String file, String what) {
        return of(disk, file, what, null);
    }

    /** Returns a refusal whose text goes on from the file's path with {@code what}. */
    public static Refusal of(Disk disk, String file, String what, @Nullable Throwable cause) {
        return new Refusal(
                ErrorCode.STORE_DAMAGED,
                "The store is damaged: " + disk.describe(file) + " " + what
                        + ". Keep a copy of the directory, and restore it from a backup.",
                cause);
    }
}
