package io.waybill.server.configuration;

import io.waybill.error.Text;
import io.waybill.security.PasswordHash;
import io.waybill.security.Rights;
import io.waybill.security.Users;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Puts one user into a configuration file. It looks up none of the file's secrets, which only the server may reach. */
public final class UserEditor {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}._@-]{1,255}");

    private final ConfigurationText text;
    private final Map<String, Line> lines;
    private final String user;
    private final List<String> roles;
    private final boolean restricted;

    /** Checks the file, the name and the roles. With no {@code roles}, those that the user has are kept. */
    public UserEditor(Path file, String user, List<String> roles) throws IOException {
        if (!PLAIN_NAME.matcher(user).matches()) {
            throw new IllegalArgumentException(
                    Text.quote(user) + " cannot be a user's name. Use up to 255 letters, digits and . _ @ -");
        }
        this.text = Files.exists(file) ? ConfigurationText.read(file) : ConfigurationText.empty(file);
        this.lines = text.lines();
        this.user = user;
        this.roles = roles;
        Map<String, String> granted = new HashMap<>(Map.of(Setting.USER_ROLES.keyOf(user), String.join(",", roles)));
        for (Map.Entry<String, Line> line : lines.entrySet()) {
            if (line.getKey().startsWith("role.")) {
                granted.put(line.getKey(), line.getValue().value());
            }
        }
        this.restricted = !Users.of(Settings.DEFAULTS.with(granted)).rights().equals(Rights.UNRESTRICTED);
    }

    public boolean hasPassword() {
        return lines.containsKey(Setting.USER_PASSWORD.keyOf(user));
    }

    /** Returns whether the file defines roles and the user will have none. */
    public boolean lacksRights() {
        return restricted && roles.isEmpty() && !lines.containsKey(Setting.USER_ROLES.keyOf(user));
    }

    public void save(String password) throws IOException {
        ConfigurationText edited = text.with(Setting.USER_PASSWORD.keyOf(user), PasswordHash.create(password));
        if (!roles.isEmpty()) {
            edited = edited.with(Setting.USER_ROLES.keyOf(user), String.join(", ", roles));
        }
        edited.save();
    }
}
