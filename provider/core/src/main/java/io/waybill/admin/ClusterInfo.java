package io.waybill.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A replicated group, as its leader sees it.
 *
 * @param term rises with each election
 * @param nodes by name; empty if the queue manager is not replicated
 */
public record ClusterInfo(long term, List<Node> nodes) {
    public static final ClusterInfo NONE = new ClusterInfo(0, List.of());

    /** What a node is to its group. */
    public enum Role {
        LEADER,
        FOLLOWER,
        /** It is being given a copy of the data, and has no vote yet. */
        JOINING,
        /** A member that does not answer. */
        UNREACHABLE
    }

    /**
     * One node.
     *
     * @param address where the other nodes reach it
     * @param entriesBehind how many committed entries of the log it is not known to have
     * @param silentMs how long ago it last answered the leader
     */
    public record Node(String name, String address, Role role, long entriesBehind, long silentMs) {}

    public ClusterInfo {
        nodes = List.copyOf(nodes);
    }

    /** Returns the leader's name, or null if the queue manager is not replicated. */
    public @Nullable String leader() {
        return nodes.stream()
                .filter(node -> node.role() == Role.LEADER)
                .map(Node::name)
                .findAny()
                .orElse(null);
    }
}
