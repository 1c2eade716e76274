package io.waybill.error;

import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A request that was not carried out. The message says what happened, to what, and what to do about it. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final boolean rolledBack;

    public Refusal(ErrorCode code, String message) {
        this(code, message, false, null);
    }

    public Refusal(ErrorCode code, String message, @Nullable Throwable cause) {
        this(code, message, false, cause);
    }

    public Refusal(ErrorCode code, String message, boolean rolledBack, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.rolledBack = rolledBack;
    }

    /** Returns the refusal that a future failed with. Any other failure leaves the outcome unknown, as {@code what}. */
    public static Refusal in(Throwable failure, String what) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        return cause instanceof Refusal refusal
                ? refusal
                : new Refusal(ErrorCode.OUTCOME_UNKNOWN, what + ": " + cause, cause);
    }

    public ErrorCode code() {
        return code;
    }

    /** Returns whether the caller's transaction is certain to have been rolled back. */
    public boolean rolledBack() {
        return rolledBack;
    }

    public Refusal asRollback() {
        return rolledBack ? this : new Refusal(code, "The transaction was rolled back. " + getMessage(), true, null);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
