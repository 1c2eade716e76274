package io.waybill.error;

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
