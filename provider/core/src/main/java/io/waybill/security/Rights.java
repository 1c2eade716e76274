package io.waybill.security;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides who may do what. The engine asks for each send, so an answer must be quick and must not block. */
public interface Rights {
    /** The rights of a queue manager that has no users. */
    Rights UNRESTRICTED = (user, right, name) -> true;

    /** Stands for every destination at once: only a pattern that matches all names matches it. */
    String EVERYTHING = "";

    /**
     * Returns whether {@code user} has {@code right} on the queue or topic {@code name}. A null user is nobody in
     * particular: the sender of a message from a time when there were no users.
     */
    boolean allow(@Nullable String user, Right right, String name);

    /** Returns whether any of a peer's roles has {@code right} on {@code name}. */
    default boolean allowRoles(List<String> roles, Right right, String name) {
        return false;
    }

    /** Refuses a role that is not defined, with an {@link IllegalArgumentException} that names the setting {@code key}. */
    default void checkRoles(String key, List<String> roles) {
        Grants.check(key, roles, Map.of());
    }
}
