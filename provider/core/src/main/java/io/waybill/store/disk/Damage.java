package io.waybill.store.disk;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import org.jspecify.annotations.Nullable;

/** The error for stored data that cannot be trusted. */
public final class Damage {
    private static final String LEAD = "The store is damaged: ";
    private static final String ADVICE =
            ". 'waybill store check' says what is whole, and 'waybill store salvage' copies that out.";

    private Damage() {}

    public static Refusal of(Disk disk, String file, String what) {
        return of(disk, file, what, null);
    }

    /** Returns a refusal whose text goes on from the file's path with {@code what}. */
    public static Refusal of(Disk disk, String file, String what, @Nullable Throwable cause) {
        return new Refusal(ErrorCode.STORE_DAMAGED, LEAD + disk.describe(file) + " " + what + ADVICE, cause);
    }

    /** Returns what a refusal found, without its advice. */
    public static String finding(Refusal damage) {
        return damage.getMessage().replace(LEAD, "").replace(ADVICE, ".");
    }
}
