package io.waybill.protocol;

import io.waybill.admin.AuditEntry;
import io.waybill.admin.BranchDetail;
import io.waybill.admin.BranchInfo;
import io.waybill.admin.ClusterInfo;
import io.waybill.admin.DeadLetterGroup;
import io.waybill.admin.IdentityInfo;
import io.waybill.admin.PeerInfo;
import io.waybill.admin.QueueDetail;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Selection;
import io.waybill.admin.Sighting;
import io.waybill.admin.Statistics;
import io.waybill.admin.Tally;
import io.waybill.error.Text;
import io.waybill.message.Envelope;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

        /** Returns whether another step of the same action is to follow. */
        default boolean continued() {
            return false;
        }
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

    record ListStatuses() implements Operation<List<QueueStatus>> {}

    record Describe(String queue) implements Operation<QueueDetail> {}

    record ReadStatistics() implements Operation<Statistics> {}

    record DropConsumer(String queue, long consumer) implements Operation<Void> {
        @Override
        public String action() {
            return "drop consumer " + consumer + " of " + Text.quote(queue);
        }
    }

    /**
     * What one bounded read of a queue found.
     *
     * @param next the position of the next read, or -1 at the end
     */
    record Sighted(List<Sighting> sightings, long next, long examined) {}

    record Track(String queue, List<String> ids, long position) implements Operation<Sighted> {}

    /** Finds the messages that prepared branches have sent. */
    record TrackPrepared(List<String> ids) implements Operation<List<Sighting>> {}

    /** {@code envelopes} has one for each sighting. */
    record Shown(Sighted sighted, List<Envelope> envelopes) {}

    record Show(String queue, String selector, long position, int limit) implements Operation<Shown> {}

    /** The messages that a change takes in one step, and where its next step begins. */
    record Shifted(Tally tally, Step next, long examined, boolean continued) implements Counted {
        @Override
        public long messages() {
            return tally.messages();
        }
    }

    /**
     * A place in a change to many messages.
     *
     * @param fence rows with this sequence number or a higher one came after the change began; 0 at first
     * @param taken how many messages the earlier steps took
     */
    record Step(long position, long fence, long taken) {
        public static final Step FIRST = new Step(0, 0, 0);
    }

    /** What is done with selected messages. */
    enum Verb {
        REPLAY,
        MOVE,
        DISCARD
    }

    record Shift(Verb verb, Selection selection, String to, Step step) implements Operation<Shifted> {
        @Override
        public @Nullable String action() {
            if (selection.dryRun()) {
                return null;
            }
            return verb.name().toLowerCase(Locale.ROOT) + " " + Text.quote(selection.queue())
                    + (to.isEmpty() ? "" : " to " + Text.quote(to))
                    + (selection.olderThan().isZero()
                            ? ""
                            : " older than " + selection.olderThan().toSeconds() + " s")
                    + (selection.inDoubt() ? " even if in doubt" : "")
                    + (selection.selector().isBlank() ? "" : " where " + selection.selector());
        }

        @Override
        public boolean continues() {
            return step.fence() != 0;
        }
    }

    /** The dead letters that one bounded read found. */
    record Summed(List<DeadLetterGroup> groups, long next, long examined) {}

    record SumUp(String queue, long position) implements Operation<Summed> {}

    record ListBranches() implements Operation<List<BranchInfo>> {}

    record DescribeBranch(BranchId branch) implements Operation<BranchDetail> {}

    record Decide(BranchId branch, boolean commit) implements Operation<Void> {
        @Override
        public String action() {
            return (commit ? "commit" : "roll back") + " branch " + branch;
        }
    }

    record Forget(BranchId branch) implements Operation<Void> {
        @Override
        public String action() {
            return "forget branch " + branch;
        }
    }

    /** What concerns peers, distribution lists, keys and identity. */
    sealed interface OnLinks<R> extends Operation<R> {}

    record ListPeers() implements OnLinks<List<PeerInfo>> {}

    record ListLists() implements OnLinks<Map<String, List<String>>> {}

    record ShowIdentity() implements OnLinks<IdentityInfo> {}

    record SetPeer(String name, Map<String, String> settings) implements OnLinks<Void> {
        @Override
        public String action() {
            return "set " + settings.keySet() + " of the peer " + Text.quote(name);
        }

        @Override
        public String toString() {
            return action();
        }
    }

    record RemovePeer(String name) implements OnLinks<Void> {
        @Override
        public String action() {
            return "remove the peer " + Text.quote(name);
        }
    }

    record SetList(String name, List<String> queues) implements OnLinks<Void> {
        @Override
        public String action() {
            return "set the list " + Text.quote(name) + " to " + queues;
        }
    }

    record RemoveList(String name) implements OnLinks<Void> {
        @Override
        public String action() {
            return "remove the list " + Text.quote(name);
        }
    }

    record ResetIdentity() implements OnLinks<IdentityInfo> {
        @Override
        public String action() {
            return "reset the identity";
        }
    }

    record CreateKey() implements OnLinks<String> {
        @Override
        public String action() {
            return "create a key";
        }
    }

    record RemoveKey(String id) implements OnLinks<Void> {
        @Override
        public String action() {
            return "remove the key " + Text.quote(id);
        }
    }
}
