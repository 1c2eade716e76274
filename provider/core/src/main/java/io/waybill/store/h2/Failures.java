package io.waybill.store.h2;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.store.disk.Damage;
import io.waybill.store.disk.Disk;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import org.h2.jdbc.JdbcException;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;

/** Tells a failing disk from damaged data, and says either in the user's terms. */
final class Failures {
    private Failures() {}

    static Refusal explain(Disk disk, @Nullable H2File file, Throwable failure, boolean wasOpen) {
        if (!wasOpen && failure instanceof Refusal refusal && refusal.code() != ErrorCode.MALFORMED) {
            return refusal;
        }
        Throwable root = root(failure);
        if (isBadData(root)) {
            String where = file == null ? "" : " near position " + file.lastRead();
            return Damage.of(
                    disk, H2File.NAME, "cannot be read" + where + " (" + describe(failure, root) + ")", failure);
        }
        String reason = root instanceof IOException fault ? describe(fault) : Text.printable(root.toString());
        String message = wasOpen
                ? "The store in " + disk.describe("") + " has stopped: " + reason
                        + ". What was confirmed is safe; mend the cause and start again."
                : "Cannot open the data directory " + disk.describe("") + ": " + reason + ".";
        return new Refusal(ErrorCode.STORE_FAILED, message, failure);
    }

    /** Lets through what a reader of damaged data must not pass over: a newer format, or a fault of its own. */
    static void rethrowUnlessDamage(Throwable failure) {
        Throwable root = root(failure);
        // A sector that the disk cannot read is damage too.
        if (!isBadData(root) && !(root instanceof IOException)) {
            throw failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
        }
    }

    /** Returns the first fault of input or output among the causes, or else the last cause. */
    private static Throwable root(Throwable failure) {
        return failure instanceof IOException || failure.getCause() == null ? failure : root(failure.getCause());
    }

    private static boolean isBadData(Throwable root) {
        if (root instanceof Refusal refusal) {
            return refusal.code() == ErrorCode.MALFORMED;
        }
        // H2 has no checksum on its own bookkeeping, and trips over bad bytes there in many ways.
        return (root instanceof RuntimeException
                        || root instanceof AssertionError
                        || root instanceof EOFException
                        || root instanceof JdbcException)
                && cameFromH2(root);
    }

    private static boolean cameFromH2(Throwable root) {
        for (StackTraceElement frame : root.getStackTrace()) {
            if (frame.getClassName().startsWith(MVStore.class.getPackageName())) {
                return true;
            }
        }
        return false;
    }

    private static String describe(Throwable failure, Throwable root) {
        String outer = failure.getMessage() != null ? failure.getMessage() : failure.toString();
        return Text.printable(
                root instanceof Refusal && !root.equals(failure) ? root.getMessage() + "; " + outer : outer);
    }

    private static String describe(IOException fault) {
        if (fault instanceof AccessDeniedException) {
            return Text.printable("no permission to write " + fault.getMessage());
        }
        // The message of some file system exceptions is just a path.
        boolean terse =
                fault.getMessage() == null || (fault instanceof FileSystemException file && file.getReason() == null);
        return Text.printable(terse ? fault.toString() : String.valueOf(fault.getMessage()));
    }
}
