package io.waybill.server.configuration;

import io.waybill.cluster.NodeSettings;
import io.waybill.engine.Engine;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.manager.DeclaredQueues;
import io.waybill.network.server.NetworkListener;
import io.waybill.network.socket.Tls;
import io.waybill.security.Users;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a server is to run: its file's settings, and whatever outranks them.
 *
 * @param data the data directory, which a URL gives before its settings
 */
public record Configuration(Path data, Settings settings) {
    public static final Path DEFAULT_FILE = Path.of("waybill.properties");
    public static final Configuration DEFAULTS = new Configuration(Path.of("waybill-data"), Settings.DEFAULTS);

    public static Configuration read(Path file) throws IOException {
        Map<String, Line> lines = ConfigurationText.read(file).lines();
        Line data = lines.remove(ConfigurationText.DATA);
        return new Configuration(data == null ? DEFAULTS.data : directory(data), settings(file, lines));
    }

    /** Checks each line, and then that the users and roles agree. */
    private static Settings settings(Path file, Map<String, Line> lines) {
        Map<String, String> values = new HashMap<>();
        for (Line line : lines.values()) {
            try {
                check(line.key(), line.value());
            } catch (IllegalArgumentException bad) {
                throw line.fault(String.valueOf(bad.getMessage()));
            }
            values.put(line.key(), line.value());
        }
        try {
            Settings settings = Settings.DEFAULTS.with(values);
            Users.of(settings);
            return settings;
        } catch (IllegalArgumentException bad) {
            String message = String.valueOf(bad.getMessage());
            for (Map.Entry<String, Line> line : lines.entrySet()) {
                if (message.contains(Text.quote(line.getKey()))) {
                    throw line.getValue().fault(message);
                }
            }
            throw new IllegalArgumentException(Text.printable(file.toString()) + ": " + message, bad);
        }
    }

    private static void check(String key, String value) {
        if (Setting.named(key).scope() == Setting.Scope.CLIENT) {
            throw new IllegalArgumentException(Text.quote(key) + " is a client's setting. Put it in the client's URL.");
        }
        Settings alone = Settings.DEFAULTS.with(key, value);
        if (alone.has(Setting.LISTEN)) {
            NetworkListener.endpoint(alone.get(Setting.LISTEN));
        }
        ConsoleSettings.checkSpelling(alone);
        try {
            Engine.checkDeclared(DeclaredQueues.of(alone));
        } catch (Refusal illegalName) {
            throw new IllegalArgumentException(illegalName.getMessage(), illegalName);
        }
    }

    private static Path directory(Line line) {
        if (line.value().isBlank()) {
            throw line.fault("The setting 'data' is empty. Name a directory, or remove the line.");
        }
        try {
            return Path.of(line.value());
        } catch (InvalidPathException bad) {
            throw line.fault("The setting 'data' cannot be " + Text.quote(line.value()) + ": " + bad.getReason() + ".");
        }
    }

    public Configuration with(Map<String, String> overrides) {
        overrides.forEach(Configuration::check);
        return new Configuration(data, settings.with(overrides));
    }

    public Configuration withData(@Nullable Path directory) {
        if (directory != null && directory.toString().isBlank()) {
            throw new IllegalArgumentException("The name of the data directory is empty.");
        }
        return directory == null ? this : new Configuration(directory, settings);
    }

    /** Returns a copy that listens. A null host or port is taken from the setting {@code listen}, or is the default. */
    public Configuration listeningOn(@Nullable String host, @Nullable Integer port) {
        WaybillUrl.Endpoint given = NetworkListener.endpoint(settings.get(Setting.LISTEN));
        WaybillUrl.Endpoint chosen =
                new WaybillUrl.Endpoint(host == null ? given.host() : host, port == null ? given.port() : port);
        return with(Map.of(Setting.LISTEN.key(), chosen.toString()));
    }

    /** Refuses what a server would, short of opening the data directory or the port. */
    public void checkWhole() {
        NetworkListener.check(Users.of(settings), settings);
        ConsoleSettings.of(settings);
        if (NodeSettings.areIn(settings)) {
            NodeSettings.of(settings);
        }
    }

    public boolean usesTls() {
        return Tls.isConfigured(settings);
    }

    public WaybillUrl url() {
        return new WaybillUrl(
                WaybillUrl.Scheme.FILE,
                data.toString(),
                settings.without(Setting.CONSOLE).without(Setting.CONSOLE_HOSTS));
    }

    /** Returns each key that is set, with its value unless that is a secret. */
    public Map<String, String> withoutSecrets() {
        Map<String, String> shown = new TreeMap<>(settings.withoutSecrets());
        shown.put(ConfigurationText.DATA, data.toString());
        return shown;
    }
}
