package io.waybill.admin;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Another queue manager, as this one knows it.
 *
 * @param name its name, or {@code *} for the default route
 * @param settings as {@link LinkAdmin#setPeer} takes them, with asterisks for a password
 * @param guid the GUID that it had when last linked, or null
 * @param since when the link last came up or went down, or null if it has done neither since the start
 * @param lastError why the link is down or held up, or null
 * @param outgoing how many messages wait in its outgoing queue
 * @param awaiting how many messages for it are kept until the final word on them
 */
public record PeerInfo(
        String name,
        Map<String, String> settings,
        State state,
        @Nullable UUID guid,
        @Nullable Instant since,
        @Nullable String lastError,
        long outgoing,
        long awaiting) {

    /** How messages reach a peer at present. */
    public enum State {
        /** Its link is open. */
        UP,
        /** It has no link at present. Its messages wait. */
        DOWN,
        /** It is reached through another peer. */
        ROUTED
    }
}
