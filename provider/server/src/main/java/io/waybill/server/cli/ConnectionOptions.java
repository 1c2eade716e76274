package io.waybill.server.cli;

import io.waybill.WaybillConnectionFactory;
import io.waybill.settings.Secrets;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which queue manager a command uses, and as whom. An option outranks the URL, and the URL the environment. */
final class ConnectionOptions {
    private static final String DEFAULT_URL = "waybill://127.0.0.1:" + WaybillUrl.DEFAULT_PORT;

    @Option(
            names = "--url",
            paramLabel = "URL",
            order = 80,
            description = "A server, or waybill:file:DIR for a data directory that is not in use. Default: WAYBILL_URL"
                    + " in the environment, else " + DEFAULT_URL)
    @Nullable
    String url;

    @Option(names = "--user", paramLabel = "NAME", order = 81, description = "Default: WAYBILL_USER.")
    @Nullable
    String user;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            order = 82,
            description = "A file whose first line is the password. Default: WAYBILL_PASSWORD, else a terminal asks.")
    @Nullable
    Path passwordFile;

    private String chosenUrl(Terminal terminal) {
        return url != null ? url : terminal.environment().getOrDefault("WAYBILL_URL", DEFAULT_URL);
    }

    boolean isEmbedded(Terminal terminal) {
        return WaybillUrl.parse(chosenUrl(terminal)).scheme().isEmbedded();
    }

    WaybillConnectionFactory factory(Terminal terminal) {
        String chosen = chosenUrl(terminal);
        Settings inUrl = WaybillUrl.parse(chosen).settings();
        WaybillConnectionFactory factory = new WaybillConnectionFactory(chosen);
        String name = user != null || inUrl.has(Setting.USER)
                ? user
                : terminal.environment().get("WAYBILL_USER");
        if (name != null) {
            factory.setUser(name);
        }
        if (passwordFile != null) {
            factory.setProperty(Setting.PASSWORD.key(), Secrets.inFile(passwordFile));
        } else if (!inUrl.has(Setting.PASSWORD) && (name != null || inUrl.has(Setting.USER))) {
            String password = terminal.environment().get("WAYBILL_PASSWORD");
            password = password != null ? password : terminal.askSecret("Password");
            if (password != null) {
                factory.setProperty(Setting.PASSWORD.key(), Secrets.literal(password));
            }
        }
        return factory;
    }

    /** Shows progress while {@code opening} waits for a server, or recovers a data directory. */
    static <T> T connecting(Terminal terminal, Opening<T> opening) throws JMSException {
        try (Progress progress = new Progress(terminal, () -> "Connecting")) {
            return opening.open();
        }
    }

    interface Opening<T> {
        T open() throws JMSException;
    }
}
