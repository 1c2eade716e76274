package io.waybill.history;

import io.waybill.MessageClass;

/** The earliest moments, on {@link History#elapsedMs}, at which a message's two timers can run out. */
public record Deadlines(long expiresAtMs, long reachByMs) {
    public static final long NEVER = Long.MAX_VALUE;
    public static final Deadlines NONE = new Deadlines(NEVER, NEVER);

    /** Returns whether {@code news} tells of a timeout that cannot have happened by {@code nowMs}. */
    boolean ruleOut(MessageClass news, long nowMs) {
        return switch (news) {
            case NACK_RECEIVE_TIMEOUT, NACK_RECEIVE_TIMEOUT_AT_SENDER -> nowMs < expiresAtMs;
            case NACK_REACH_QUEUE_TIMEOUT -> nowMs < Math.min(expiresAtMs, reachByMs);
            default -> false;
        };
    }
}
