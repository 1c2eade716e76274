package io.waybill.settings;

import io.waybill.error.Text;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed URL. Errors and {@link #toString()} never repeat a secret.
 *
 * @param location the directory, the name, or the list of {@code host[:port]}
 */
public record WaybillUrl(Scheme scheme, String location, Settings settings) {
    public static final int DEFAULT_PORT = 7801;

    private static final String FORMS =
            "waybill:file:DIRECTORY, waybill:mem:NAME, waybill://HOST:PORT or waybills://HOST:PORT";
    private static final String CREDENTIALS_FORM =
            "Give credentials as the settings 'user' and 'password', not before the host.";
    private static final String SETTINGS_FORM = "Settings follow a URL as ?key=value&key=value, with no semicolon and"
            + " only one question mark. In a value, write %3D for an equals sign.";

    /** Where the queue manager is. */
    public enum Scheme {
        FILE("waybill:file:"),
        MEMORY("waybill:mem:"),
        TCP("waybill://"),
        TLS("waybills://");

        private final String prefix;

        Scheme(String prefix) {
            this.prefix = prefix;
        }

        public boolean isEmbedded() {
            return this == FILE || this == MEMORY;
        }
    }

    /** One address of a server. */
    public record Endpoint(String host, int port) {
        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    /** Parses {@code url}, or throws {@link IllegalArgumentException} naming what is wrong. */
    public static WaybillUrl parse(String url) {
        String[] parts = url.strip().split("\\?", 2);
        for (Scheme scheme : Scheme.values()) {
            if (parts[0].regionMatches(true, 0, scheme.prefix, 0, scheme.prefix.length())) {
                String location = parts[0].substring(scheme.prefix.length()).strip();
                WaybillUrl parsed = new WaybillUrl(scheme, location, query(parts.length > 1 ? parts[1] : ""));
                parsed.check();
                return parsed;
            }
        }
        String shown = parts[0].substring(parts[0].lastIndexOf('@') + 1).split("[;&=]", 2)[0];
        throw new IllegalArgumentException(Text.quote(shown) + " is not a Waybill URL. Use " + FORMS + ".");
    }

    /** Returns this URL with {@code others} overriding its settings. */
    public WaybillUrl with(Settings others) {
        WaybillUrl changed = new WaybillUrl(scheme, location, settings.with(others));
        changed.check();
        return changed;
    }

    public List<Endpoint> endpoints() {
        String addresses = location.endsWith("/") ? location.substring(0, location.length() - 1) : location;
        return SettingValues.list(addresses).stream().map(WaybillUrl::endpoint).toList();
    }

    private void check() {
        // These two come first because the errors about an address repeat it, and it would hold the password.
        if (!scheme.isEmbedded() && location.contains("@")) {
            throw new IllegalArgumentException(CREDENTIALS_FORM);
        }
        if (scheme.isEmbedded() ? holdsSetting(location) : location.contains("=")) {
            throw new IllegalArgumentException(SETTINGS_FORM);
        }
        if (scheme == Scheme.FILE && lostItsBackslashes(location)) {
            throw new IllegalArgumentException("The directory " + Text.quote(location)
                    + " seems to have lost its backslashes. In a properties file write two for each, or use slashes.");
        }
        if (location.isEmpty() || (!scheme.isEmbedded() && endpoints().isEmpty())) {
            throw new IllegalArgumentException(
                    "The URL names nothing after '" + scheme.prefix + "'. Use " + FORMS + ".");
        }
        for (String key : settings.toMap().keySet()) {
            if (!scheme.isEmbedded() && Setting.named(key).scope() == Setting.Scope.QUEUE_MANAGER) {
                throw new IllegalArgumentException("The setting '" + key
                        + "' belongs to the queue manager. Put it in the server's configuration.");
            }
        }
    }

    /** A properties file turns {@code C:\data} into {@code C:data}, and the start of {@code \temp} into a tab. */
    private static boolean lostItsBackslashes(String directory) {
        boolean bareDrive =
                directory.length() > 2 && directory.charAt(1) == ':' && "/\\".indexOf(directory.charAt(2)) < 0;
        return bareDrive || !Text.printable(directory).equals(directory);
    }

    /** Parses {@code host[:port]}, or throws {@link IllegalArgumentException}. */
    public static Endpoint endpoint(String address) {
        if (address.contains("@")) {
            throw new IllegalArgumentException(CREDENTIALS_FORM);
        }
        Matcher matcher = Pattern.compile("(?:\\[([0-9A-Fa-f:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?")
                .matcher(address);
        int port =
                !matcher.matches() ? -1 : matcher.group(3) == null ? DEFAULT_PORT : Integer.parseInt(matcher.group(3));
        if (port < 0 || port > 65_535) {
            throw new IllegalArgumentException(
                    Text.quote(address) + " is not an address. Use HOST or HOST:PORT, with a port up to 65535.");
        }
        return new Endpoint(matcher.group(1) != null ? matcher.group(1) : matcher.group(2), port);
    }

    private static Settings query(String query) {
        Settings settings = Settings.DEFAULTS;
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2) {
                if (holdsSetting(parts[1]) && !Setting.named(parts[0]).isSecret()) {
                    throw new IllegalArgumentException(SETTINGS_FORM);
                }
                settings = settings.with(decode(parts[0], parts[0]), decode(parts[0], parts[1]));
            } else if (!pair.isBlank()) {
                // Not shown: this may be the rest of a password that holds an ampersand.
                throw new IllegalArgumentException(
                        "A setting in the URL has no value. Write key=value, and %26 for an ampersand in a value.");
            }
        }
        return settings;
    }

    /** Returns whether a setting, perhaps a password, seems to follow a wrong separator. */
    private static boolean holdsSetting(String text) {
        String before = text.substring(0, Math.max(0, text.lastIndexOf('=')));
        return before.contains(";") || before.contains("&") || before.contains("?");
    }

    private static String decode(String key, String value) {
        try {
            return URLDecoder.decode(value.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException badEscape) {
            // The cause would repeat part of the value, which may be a password.
            throw new IllegalArgumentException(
                    "The setting " + Text.quote(key) + " has a bad escape. Write %25 for a percent sign.");
        }
    }

    /** Returns text that parses to this URL, and so must not be shown. */
    public String withSecrets() {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        settings.toMap().forEach((key, value) -> query.add(encode(key) + "=" + encode(value)));
        return scheme.prefix + location + query;
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    @Override
    public String toString() {
        return scheme.prefix + Text.printable(location) + (settings.toMap().isEmpty() ? "" : "?" + settings);
    }
}
