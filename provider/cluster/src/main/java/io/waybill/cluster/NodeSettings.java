package io.waybill.cluster;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.network.socket.Tls;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A node's settings, checked.
 *
 * @param listed each node's address by its name, in the order of the names
 */
public record NodeSettings(
        String name, SortedMap<String, WaybillUrl.Endpoint> listed, Duration electionTimeout, Settings all) {
    private static final Tls.Sources TLS =
            new Tls.Sources(Setting.NODE_CERTIFICATE, Setting.NODE_KEY, Setting.NODE_TRUST);
    private static final String NAME = "[A-Za-z0-9][A-Za-z0-9._-]{0,62}";
    private static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(100);
    private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(1);
    private static final int TIMEOUTS_OF_SILENCE = 3;

    /** Returns whether the settings are meant for a node of a group. */
    public static boolean areIn(Settings settings) {
        return settings.has(Setting.NODE)
                || !settings.members(Setting.NODE_ADDRESS).isEmpty();
    }

    /** Refuses what a node would, short of opening its directory or a port. */
    public static NodeSettings of(Settings settings) {
        SortedMap<String, WaybillUrl.Endpoint> listed = new TreeMap<>();
        settings.members(Setting.NODE_ADDRESS).forEach((name, address) -> {
            WaybillUrl.Endpoint parsed = address(name, address);
            if (listed.containsValue(parsed)) {
                throw bad("Two nodes have the address " + parsed + ". Give each its own.");
            }
            listed.put(name, parsed);
        });
        String name = settings.get(Setting.NODE);
        if (!listed.containsKey(name)) {
            throw bad("The setting 'node' must say which of the nodes this is"
                    + (listed.isEmpty()
                            ? ", and each needs an address in 'node.NAME'."
                            : ": one of " + listed.keySet() + "."));
        }
        Duration timeout = settings.get(Setting.ELECTION_TIMEOUT);
        if (timeout.compareTo(SHORTEST_TIMEOUT) < 0 || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
            throw bad("The setting 'electionTimeout' must be from 100ms to 1m.");
        }
        NodeSettings node = new NodeSettings(name, listed, timeout, withHeartbeat(settings, timeout));
        node.checkProtection();
        return node;
    }

    /** Clients notice a leader that has lost its power only by its silence. */
    private static Settings withHeartbeat(Settings settings, Duration timeout) {
        return settings.has(Setting.HEARTBEAT_TIMEOUT)
                ? settings
                : settings.with(Setting.HEARTBEAT_TIMEOUT.key(), timeout.toMillis() * TIMEOUTS_OF_SILENCE + "ms");
    }

    static WaybillUrl.Endpoint address(String name, String address) {
        if (!name.matches(NAME)) {
            throw bad(Text.quote(name) + " cannot be a node's name. Use up to 63 letters, digits, '.', '-' and '_'.");
        }
        String advice =
                "The address of the node " + Text.quote(name) + " must be HOST:PORT, not " + Text.quote(address) + ".";
        try {
            WaybillUrl.Endpoint parsed = WaybillUrl.endpoint(address.strip());
            if (parsed.port() == 0 || !address.strip().endsWith(":" + parsed.port())) {
                throw bad(advice);
            }
            return parsed;
        } catch (IllegalArgumentException unreadable) {
            throw bad(advice);
        }
    }

    private void checkProtection() {
        if (tls() == null
                && !all.get(Setting.PLAINTEXT)
                && !bindAddress().getAddress().isLoopbackAddress()) {
            throw bad("Other machines could reach " + listed.get(name)
                    + ", and whoever does can change the queues. Set 'nodeCertificate'"
                    + " and 'nodeTrust', or 'plaintext=true' if something else keeps all but the nodes out.");
        }
    }

    @Nullable
    Tls tls() {
        if (TLS.all().stream().allMatch(file -> all.get(file).isEmpty())) {
            return null;
        } else if (all.get(TLS.certificate()).isEmpty() || all.get(TLS.trust()).isEmpty()) {
            throw bad("TLS between nodes needs both 'nodeCertificate' and 'nodeTrust'.");
        }
        return new Tls(all, TLS);
    }

    InetSocketAddress bindAddress() {
        WaybillUrl.Endpoint own = Objects.requireNonNull(listed.get(name));
        try {
            return new InetSocketAddress(InetAddress.getByName(own.host()), own.port());
        } catch (UnknownHostException unknown) {
            throw bad("The setting '" + Setting.NODE_ADDRESS.keyOf(name) + "' names the host " + Text.quote(own.host())
                    + ", which is not known.");
        }
    }

    /** Returns whether so many voters are a majority of the nodes that are listed. Fewer confirm nothing. */
    boolean areEnough(int voters) {
        return 2 * voters > listed.size();
    }

    private static Refusal bad(String message) {
        return new Refusal(ErrorCode.BAD_SETTING, message);
    }
}
