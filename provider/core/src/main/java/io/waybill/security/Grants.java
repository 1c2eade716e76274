package io.waybill.security;

import io.waybill.error.Text;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rights that users hold through their roles. What is not granted is refused. */
final class Grants implements Rights {
    private record Grant(Right right, NamePattern names) {}

    private final Map<String, List<Grant>> byUser;

    private final Map<String, List<Grant>> byRole;

    private Grants(Map<String, List<Grant>> byUser, Map<String, List<Grant>> byRole) {
        this.byRole = byRole;
        this.byUser = byUser;
    }

    /** Returns {@link Rights#UNRESTRICTED} if the settings define no role. */
    static Rights of(Settings settings) {
        Map<String, List<Grant>> roles = roles(settings);
        Map<String, List<Grant>> byUser = new HashMap<>();
        for (Map.Entry<String, List<String>> user :
                settings.members(Setting.USER_ROLES).entrySet()) {
            List<Grant> held = new ArrayList<>();
            check(Setting.USER_ROLES.keyOf(user.getKey()), user.getValue(), roles);
            user.getValue().forEach(role -> held.addAll(roles.getOrDefault(role, List.of())));
            byUser.put(user.getKey(), held);
        }
        byUser.put(Users.SERVER, List.of(new Grant(Right.ADMINISTER, new NamePattern("*"))));
        return roles.isEmpty() ? UNRESTRICTED : new Grants(byUser, roles);
    }

    private static Map<String, List<Grant>> roles(Settings settings) {
        Map<String, List<Grant>> roles = new HashMap<>();
        for (Right right : Right.values()) {
            for (Map.Entry<String, List<String>> role :
                    settings.members(family(right)).entrySet()) {
                List<Grant> granted = roles.computeIfAbsent(role.getKey(), name -> new ArrayList<>());
                for (String pattern : role.getValue()) {
                    granted.add(new Grant(right, new NamePattern(pattern)));
                }
            }
        }
        return roles;
    }

    private static Setting<List<String>> family(Right right) {
        return switch (right) {
            case SEND -> Setting.ROLE_SEND;
            case RECEIVE -> Setting.ROLE_RECEIVE;
            case CREATE -> Setting.ROLE_CREATE;
            case ADMINISTER -> Setting.ROLE_ADMINISTER;
            case CONNECTOR -> Setting.ROLE_CONNECTOR;
        };
    }

    static void check(String key, List<String> named, Map<String, ?> roles) {
        for (String role : named) {
            if (!roles.containsKey(role)) {
                throw undefined(key, role, roles);
            }
        }
    }

    private static IllegalArgumentException undefined(String key, String role, Map<String, ?> roles) {
        String advice = roles.isEmpty()
                ? "Define it with a setting such as " + Text.quote(Setting.ROLE_SEND.keyOf(role))
                : "The nearest is " + Text.quote(Text.nearest(role, roles.keySet()));
        return new IllegalArgumentException("The setting " + Text.quote(key) + " names the role " + Text.quote(role)
                + ", which is not defined. " + advice + ".");
    }

    @Override
    public boolean allow(@Nullable String user, Right right, String name) {
        return grant(byUser.getOrDefault(user, List.of()), right, name);
    }

    @Override
    public boolean allowRoles(List<String> roles, Right right, String name) {
        for (String role : roles) {
            if (grant(byRole.getOrDefault(role, List.of()), right, name)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void checkRoles(String key, List<String> roles) {
        check(key, roles, byRole);
    }

    private static boolean grant(List<Grant> grants, Right right, String name) {
        for (Grant grant : grants) {
            if (grant.right() == right && grant.names().matches(name)) {
                return true;
            }
        }
        return false;
    }
}
