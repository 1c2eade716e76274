package io.waybill.admin;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An XA branch that its transaction manager has yet to finish.
 *
 * @param xid the format, the global id and the qualifier, as {@code FORMAT:HEX:HEX}
 * @param age how long ago it was prepared
 * @param sends how many messages it sent
 * @param receives how many it received
 */
public record BranchInfo(
        String xid, State state, @Nullable String user, Instant preparedAt, Duration age, int sends, int receives) {
    /** Where it stands. */
    public enum State {
        PREPARED,
        /** An operator committed it. It is remembered until its transaction manager, or an operator, forgets it. */
        HEURISTICALLY_COMMITTED,
        HEURISTICALLY_ROLLED_BACK
    }
}
