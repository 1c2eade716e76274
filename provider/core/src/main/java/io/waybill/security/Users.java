package io.waybill.security;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The users of one queue manager: who they are, and what they may do. */
public final class Users {
    /** The server itself, for its metrics and JMX. It may administer every name, and nobody can log in as it. */
    public static final String SERVER = "(server)";

    private static final Users NOBODY = new Users(Map.of(), null, Rights.UNRESTRICTED);

    private final Map<String, Password> passwords;
    /** Checked for an unknown user, so that the time taken tells nothing. Null where there are no users. */
    private final @Nullable Password decoy;

    private final Rights rights;
    private final int costOfRefusal;

    private Users(Map<String, Password> passwords, @Nullable Password decoy, Rights rights) {
        this.passwords = passwords;
        this.decoy = decoy;
        this.rights = rights;
        int highest = 0;
        for (Password password : passwords.values()) {
            highest = Math.max(highest, password.cost());
        }
        costOfRefusal = highest;
    }

    /** Reads {@code user.NAME.*} and {@code role.NAME.*}, or throws {@link IllegalArgumentException} naming a key. */
    public static Users of(Settings settings) {
        Map<String, Password> passwords = new HashMap<>();
        for (String user : settings.members(Setting.USER_ROLES).keySet()) {
            passwords.put(user, Password.none());
        }
        for (Map.Entry<String, String> user :
                settings.members(Setting.USER_PASSWORD).entrySet()) {
            passwords.put(user.getKey(), Password.of(Setting.USER_PASSWORD.keyOf(user.getKey()), user.getValue()));
        }
        if (passwords.containsKey(SERVER)) {
            throw new IllegalArgumentException("The user name '" + SERVER + "' is the server's own. Choose another.");
        }
        Rights rights = Grants.of(settings);
        if (!passwords.isEmpty()) {
            return new Users(passwords, Password.none(), rights);
        }
        if (rights instanceof Grants) {
            throw new IllegalArgumentException("The settings define roles but no user, so nobody could do anything. "
                    + "Add one with 'user add', or with the settings 'user.NAME.password' and 'user.NAME.roles'.");
        }
        return NOBODY;
    }

    /** Returns whether there are no users, so that anyone may connect. */
    public boolean isEmpty() {
        return passwords.isEmpty();
    }

    /**
     * Returns the user's name, or null where there are no users. Unless {@link #isCached} holds, this may take a large
     * part of a second.
     *
     * @throws Refusal {@code MQ_ERROR_ACCESS_DENIED}, the same for an unknown user as for a wrong password
     */
    public @Nullable String authenticate(@Nullable String user, @Nullable String password) {
        if (decoy == null) {
            return null;
        }
        if (user == null || user.isEmpty() || password == null || password.isEmpty()) {
            throw denied("This queue manager needs a user name and a password.");
        }
        Password expected = passwords.getOrDefault(user, decoy);
        if (!expected.matches(password)) {
            PasswordHash.spend(password, costOfRefusal - expected.cost());
            throw denied("The user name or the password is wrong.");
        }
        return user;
    }

    /** Returns whether {@link #authenticate} will succeed at once. */
    public boolean isCached(@Nullable String user, @Nullable String password) {
        return decoy == null
                || (password != null && passwords.getOrDefault(user, decoy).isKnownToBe(password));
    }

    /**
     * Returns the user of a verified client certificate: its common name, which must be a user if there are any.
     *
     * @throws Refusal {@code MQ_ERROR_ACCESS_DENIED}
     */
    public String authenticateCertificate(String commonName) {
        if (!isEmpty() && !passwords.containsKey(commonName)) {
            throw denied("The certificate's common name " + Text.quote(commonName) + " is not a user. Give it roles "
                    + "with the setting 'user.NAME.roles'.");
        }
        return commonName;
    }

    /** Returns whether {@link #authenticatePeer} will succeed at once. */
    public boolean isPeerCached(@Nullable Password expected, String password) {
        return expected != null && (expected.isKnownToBe(password) || (isEmpty() && expected.isNone()));
    }

    /**
     * Returns {@code expected} if a queue manager that dials in has shown it. A peer that has no password is let in where
     * anyone may connect.
     *
     * @throws Refusal {@code MQ_ERROR_ACCESS_DENIED}, the same for an unknown peer as for a wrong password
     */
    public Password authenticatePeer(@Nullable Password expected, String password) {
        if (expected != null
                && (isPeerCached(expected, password) || (!password.isEmpty() && expected.matches(password)))) {
            return expected;
        }
        if (!password.isEmpty()) {
            PasswordHash.spend(password, costOfRefusal - (expected == null ? 0 : expected.cost()));
        }
        throw denied("The queue manager there has no peer of this name, or has another password for it.");
    }

    public Rights rights() {
        return rights;
    }

    private static Refusal denied(String reason) {
        return new Refusal(ErrorCode.MQ_ERROR_ACCESS_DENIED, reason);
    }
}
