package io.waybill.protocol;

import io.waybill.admin.AuditEntry;
import io.waybill.admin.ClusterInfo;
import io.waybill.error.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an operator asks, and the type {@code R} of the result. To add one, declare a record here and carry it out in the
 * engine's {@code Operations}: {@link Shapes} derives its bytes and its result's. No field of an operation is null; an
 * empty string stands for none.
 */
public sealed interface Operation<R> {
    /** Returns what the audit log calls this, or null if it changes nothing. A change takes effect at most once. */
    default @Nullable String action() {
        return null;
    }

    /** Returns whether this is a later step of one action, and shares its entry in the audit log. */
    default boolean continues() {
        return false;
    }

    /** A result that tells the audit log how many messages were removed or moved. */
    interface Counted {
        long messages();
    }

    record Pause(String queue, boolean paused) implements Operation<Void> {
        @Override
        public String action() {
            return (paused ? "pause " : "resume ") + Text.quote(queue);
        }
    }

    record ReadAudit() implements Operation<List<AuditEntry>> {}

    record DescribeCluster() implements Operation<ClusterInfo> {}

    record ChangeCluster(Kind kind, String node, String address) implements Operation<Void> {
        public enum Kind {
            ADD,
            REMOVE,
            HAND_OVER
        }

        @Override
        public String action() {
            return switch (kind) {
                case ADD -> "add the node " + Text.quote(node) + " at " + Text.quote(address);
                case REMOVE -> "remove the node " + Text.quote(node);
                case HAND_OVER -> "hand over to " + (node.isEmpty() ? "any node" : Text.quote(node));
            };
        }
    }

    /** Takes a snapshot of the store, and gives its number. */
    record BeginBackup() implements Operation<Long> {
        @Override
        public String action() {
            return "backup";
        }
    }

    /** Gives the parts of a backup, from 0. The last is empty. */
    record ReadBackup(long backup, long part) implements Operation<byte[]> {}

    record EndBackup(long backup) implements Operation<Void> {}
}
