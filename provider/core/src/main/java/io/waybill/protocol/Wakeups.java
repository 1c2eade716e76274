package io.waybill.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets a thread that hands out many answers and events wake their waiters afterwards. A wake-up costs as much as several
 * messages: put off, it leaves the engine free meanwhile, and the waiter finds all that has come for it at once.
 */
public final class Wakeups {
    /** Holds only the JDK's types, so that an application's thread keeps no class loader alive. */
    private static final ThreadLocal<@Nullable List<Thread>> GATHERED = new ThreadLocal<>();

    private Wakeups() {}

    /** Unparks {@code sleeper}: at once, unless this thread is gathering. */
    public static void wake(Thread sleeper) {
        List<Thread> gathered = GATHERED.get();
        if (gathered == null) {
            LockSupport.unpark(sleeper);
        } else {
            gathered.add(sleeper);
        }
    }

    /** Begins to gather, and returns what to pass to {@link #finish}. Until then the thread must wait for no sleeper. */
    public static boolean gather() {
        boolean outermost = GATHERED.get() == null;
        if (outermost) {
            GATHERED.set(new ArrayList<>());
        }
        return outermost;
    }

    /** Wakes those gathered so far. */
    public static void release() {
        List<Thread> gathered = GATHERED.get();
        if (gathered != null && !gathered.isEmpty()) {
            gathered.forEach(LockSupport::unpark);
            gathered.clear();
        }
    }

    @SuppressWarnings("ThreadLocalSetWithNull") // Removing it would allocate an entry for each turn.
    public static void finish(boolean outermost) {
        if (outermost) {
            release();
            GATHERED.set(null);
        }
    }
}
