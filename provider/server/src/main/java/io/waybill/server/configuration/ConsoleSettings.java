package io.waybill.server.configuration;

import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.network.server.NetworkListener;
import io.waybill.network.socket.Tls;
import io.waybill.security.Users;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where and how the server's HTTP port listens.
 *
 * @param mayMove whether nobody chose the port, so that another will do if it is taken
 * @param hosts the names that it goes by, in lower case
 * @param needsCertificate whether clients must show one, as they must on the message port
 */
public record ConsoleSettings(
        InetSocketAddress address,
        boolean mayMove,
        Set<String> hosts,
        Users users,
        @Nullable Tls tls,
        boolean needsCertificate) {
    private static final int DEFAULT_PORT = 7880;

    /** Returns null if the console is off, and refuses what the message port would refuse at its address. */
    public static @Nullable ConsoleSettings of(Settings settings) {
        if (isOff(settings)) {
            return null;
        }
        WaybillUrl.Endpoint named = endpoint(settings);
        InetSocketAddress address = NetworkListener.resolve(Setting.CONSOLE, named.toString());
        Set<String> hosts = hosts(settings);
        hosts.add("localhost");
        hosts.add(named.host().toLowerCase(Locale.ROOT));
        Users users = Users.of(settings);
        try {
            return new ConsoleSettings(
                    address,
                    settings.get(Setting.CONSOLE).isEmpty(),
                    Set.copyOf(hosts),
                    users,
                    NetworkListener.protection(address, users, settings),
                    !settings.get(Setting.TLS_TRUST).isEmpty());
        } catch (Refusal unsafe) {
            throw new Refusal(unsafe.code(), "The console cannot listen. " + unsafe.getMessage(), unsafe);
        }
    }

    /** Throws {@link IllegalArgumentException} for a value that is no address, without looking a name up. */
    static void checkSpelling(Settings settings) {
        if (settings.has(Setting.CONSOLE) && !isOff(settings)) {
            endpoint(settings);
        }
        hosts(settings);
    }

    /** Left to the resolver, "false" and "no" would be taken for the names of hosts. */
    private static boolean isOff(Settings settings) {
        return Set.of("off", "false", "no")
                .contains(settings.get(Setting.CONSOLE).toLowerCase(Locale.ROOT));
    }

    private static WaybillUrl.Endpoint endpoint(Settings settings) {
        String given = settings.get(Setting.CONSOLE);
        if (given.isEmpty()) {
            int messages =
                    NetworkListener.endpoint(settings.get(Setting.LISTEN)).port();
            return NetworkListener.endpoint(
                    String.valueOf(messages == 0 || messages == DEFAULT_PORT ? 0 : DEFAULT_PORT));
        } else if (Set.of("on", "true", "yes").contains(given.toLowerCase(Locale.ROOT))) {
            throw new IllegalArgumentException("The setting 'console' is PORT, HOST:PORT or off. It is on by default.");
        }
        WaybillUrl.Endpoint named = NetworkListener.endpoint(given);
        return given.matches("(.*:)?\\d+") ? named : new WaybillUrl.Endpoint(named.host(), DEFAULT_PORT);
    }

    private static Set<String> hosts(Settings settings) {
        Set<String> hosts = new HashSet<>();
        for (String host : settings.get(Setting.CONSOLE_HOSTS)) {
            if (!host.matches("[\\w.-]+")) {
                throw new IllegalArgumentException(
                        "The setting 'consoleHosts' takes names without a scheme, a port or a" + " wildcard, and not "
                                + Text.quote(host) + ".");
            }
            hosts.add(host.toLowerCase(Locale.ROOT));
        }
        return hosts;
    }
}
