package io.waybill.engine;

import io.waybill.error.Text;
import io.waybill.security.Keys;
import io.waybill.security.Password;
import io.waybill.security.PasswordHash;
import io.waybill.settings.SettingValues;
import io.waybill.settings.WaybillUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Another queue manager: one with a link of its own, or one that is reached {@link #via} such a one. */
final class Peer {
    /** The name of the route to every queue manager that has no other. */
    static final String ANY = "*";

    private static final int LONGEST_NAME = 64;

    final String name;
    final Map<String, String> settings;
    final String url;
    final String via;
    final List<String> roles;
    final List<Keys> keys = new ArrayList<>();
    final List<String> hosts = new ArrayList<>();
    final Password password;

    private boolean isUnprotected;

    /** Checks the settings, or throws {@link IllegalArgumentException} naming the one at fault. */
    Peer(String name, Map<String, String> settings) {
        this.name = name;
        this.settings = settings;
        url = get("url");
        via = fold(get("via"));
        roles = SettingValues.list(get("roles"));
        password = get("password").isEmpty() ? Password.none() : Password.of(key("password"), get("password"));
        if (!name.equals(ANY)) {
            checkName(name);
        }
        checkWay();
        for (String text : SettingValues.list(get("keys"))) {
            try {
                keys.add(Keys.parse(text));
            } catch (IllegalArgumentException bad) {
                throw bad("keys", bad.getMessage());
            }
        }
    }

    static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    static boolean isName(String name) {
        boolean legal = !name.isEmpty() && name.length() <= LONGEST_NAME;
        for (int i = 0; legal && i < name.length(); i++) {
            char c = name.charAt(i);
            legal = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (i > 0 && "._-".indexOf(c) >= 0);
        }
        return legal;
    }

    static void checkName(String name) {
        if (!isName(name)) {
            throw new IllegalArgumentException(Text.quote(name) + " cannot name a linked queue manager. Use up to "
                    + LONGEST_NAME + " letters, digits, dots, hyphens and underscores.");
        }
    }

    private void checkWay() {
        if (!isDirect()) {
            checkName(via);
            if (!url.isEmpty() || !get("password").isEmpty()) {
                throw bad("via", "A queue manager that is reached through another has no 'url' or 'password'.");
            }
        } else if (name.equals(ANY)) {
            throw bad("via", "The default route needs the peer that it goes through.");
        } else if (!url.isEmpty()) {
            checkUrl();
        }
    }

    private void checkUrl() {
        WaybillUrl parsed = WaybillUrl.parse(url);
        if (parsed.scheme().isEmbedded() || url.contains("?")) {
            throw bad("url", "It takes waybills://HOST:PORT or waybill://HOST:PORT, with no settings after it.");
        }
        if (PasswordHash.isHash(get("password"))) {
            throw bad("password", "A peer that is dialled needs the password itself, not its hash.");
        }
        parsed.endpoints().forEach(endpoint -> hosts.add(fold(endpoint.host())));
        isUnprotected = parsed.scheme() == WaybillUrl.Scheme.TCP
                && !hosts.stream().allMatch(host -> host.matches("localhost|::1|127(\\.\\d+){3}"));
    }

    /** Refuses a link that would cross a network in clear. */
    void requireTls() {
        if (isUnprotected) {
            throw bad(
                    "url",
                    "A link to another machine needs TLS. Use waybills://, or set 'plaintext=true' if something else encrypts the traffic.");
        }
    }

    boolean isDirect() {
        return via.isEmpty();
    }

    /** Returns whether a link that was made under {@code other}'s settings would be made under these too. */
    boolean linksLike(Peer other) {
        return Stream.of("url", "via", "password", "tlsTrust").allMatch(key -> get(key).equals(other.get(key)));
    }

    String get(String key) {
        return settings.getOrDefault(key, "");
    }

    String key(String key) {
        return "peer." + name + "." + key;
    }

    private IllegalArgumentException bad(String key, @Nullable String why) {
        return new IllegalArgumentException("The setting " + Text.quote(key(key)) + " is of no use. " + why);
    }
}
