package io.waybill.simulation;

import io.waybill.store.h2.Leftovers;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Finds what a queue manager still holds, in memory or on disk, when all its messages and clients are gone. */
final class Baseline {
    /** The H2 file may waste a megabyte before it is compacted. */
    private static final long IDLE_H2_BYTES = 2 << 20;

    /** The log's open segment and the next, with a few megabytes for the ballast. */
    private static final long IDLE_LOG_BYTES = 40 << 20;

    private Baseline() {}

    static List<String> ofIdle(Machine machine) {
        List<String> excess = new ArrayList<>();
        Object budget = read(machine.life().engine(), "budget");
        for (String account : List.of("used", "held", "prefetched", "uncommitted")) {
            note(excess, "bytes of heap " + account, (Long) read(budget, account), 0);
        }
        note(excess, "holds on bodies", machine.life().transientHolds(), 0);
        long h2Bytes = Leftovers.fileBytes(machine.disk);
        note(excess, "bytes in the H2 file", h2Bytes, IDLE_H2_BYTES);
        note(excess, "bytes in other files", machine.disk.usedBytes() - h2Bytes, IDLE_LOG_BYTES);
        return excess;
    }

    static List<String> ofStopped(Machine machine) {
        List<String> excess = new ArrayList<>(Leftovers.in(machine.disk));
        note(
                excess,
                "bytes of log after closing",
                machine.disk.usedBytes() - Leftovers.fileBytes(machine.disk),
                16 << 10);
        return excess;
    }

    private static void note(List<String> excess, String what, long amount, long allowed) {
        if (amount < 0 || amount > allowed) {
            excess.add(amount + " " + what);
        }
    }

    private static Object read(Object owner, String name) {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field.get(owner);
        } catch (ReflectiveOperationException renamed) {
            throw new LinkageError(name, renamed);
        }
    }
}
