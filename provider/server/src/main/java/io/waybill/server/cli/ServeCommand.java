package io.waybill.server.cli;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.security.Users;
import io.waybill.server.configuration.Configuration;
import io.waybill.server.configuration.ConsoleSettings;
import io.waybill.server.console.Console;
import io.waybill.server.monitoring.Monitoring;
import io.waybill.server.view.Json;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a queue manager that listens, until a signal or a failure stops it. */
@Command(
        name = "serve",
        description =
                "Run a queue manager, until SIGTERM or Ctrl-C stops it. An option outranks the configuration file.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {
            "  waybill serve",
            "  waybill serve --data orders-data --port 7802 --set autoCreate=false",
            "  waybill serve --config waybill.properties --check"
        })
final class ServeCommand extends Verb {
    @Option(names = "--data", paramLabel = "DIR", order = 1, description = "Created if need be. Default: waybill-data.")
    @Nullable
    Path data;

    @Option(names = "--port", paramLabel = "N", order = 2, description = "0 picks a free one. Default: 7801.")
    @Nullable
    Integer port;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            order = 3,
            description = "The address to listen on. Any but loopback needs users and TLS. Default: 127.0.0.1.")
    @Nullable
    String host;

    @Option(
            names = "--console",
            paramLabel = "ADDRESS",
            order = 4,
            description =
                    "Where the console, metrics and probes listen: PORT, HOST:PORT or off. Default: 7880, or else a free port, on 127.0.0.1.")
    @Nullable
    String consoleAddress;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            order = 5,
            description = "The configuration file. Default: waybill.properties, if there is one.")
    @Nullable
    Path file;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            order = 6,
            description = "A setting, as in the file. Repeatable.")
    Map<String, String> overrides = new LinkedHashMap<>();

    @Option(names = "--check", order = 7, description = "Check the configuration and print it, without starting.")
    boolean checkOnly;

    @Override
    Exit run(Terminal terminal) throws IOException {
        Path source = file == null && Files.exists(Configuration.DEFAULT_FILE) ? Configuration.DEFAULT_FILE : file;
        Configuration configuration = (source == null ? Configuration.DEFAULTS : Configuration.read(source))
                .with(overrides)
                .with(consoleAddress == null ? Map.of() : Map.of(Setting.CONSOLE.key(), consoleAddress))
                .withData(data)
                .listeningOn(host, port);
        if (checkOnly) {
            configuration.checkWhole();
            Map<String, String> shown = configuration.withoutSecrets();
            terminal.print(
                    json
                            ? List.of(Json.write(shown))
                            : shown.entrySet().stream()
                                    .map(line -> line.getKey() + " = " + line.getValue())
                                    .toList());
            return Exit.DONE;
        }
        if (source != null && !json) {
            terminal.note("Using the configuration in " + Text.quote(source.toString()) + ".");
        }
        if (!json && Users.of(configuration.settings()).isEmpty()) {
            terminal.note("There are no users, so any program on this machine may connect. See 'waybill user add'.");
        }
        return serve(terminal, configuration);
    }

    /** The console's port opens first, so that probes are answered during a long recovery. */
    private Exit serve(Terminal terminal, Configuration configuration) throws IOException {
        configuration.checkWhole();
        ConsoleSettings wanted = ConsoleSettings.of(configuration.settings());
        try (Monitoring monitoring = new Monitoring(configuration.settings());
                Console console = wanted == null
                        ? null
                        : Console.open(
                                wanted,
                                monitoring,
                                link -> terminal.note("The console's next one-time link is " + link))) {
            Served served;
            try (Progress progress = new Progress(terminal, () -> "Opening " + configuration.data())) {
                served = Served.start(configuration);
            }
            // The JVM would end with 128 plus the signal's number, which a service manager takes for a failure.
            Runtime runtime = Runtime.getRuntime();
            Thread onSignal =
                    new Thread(() -> runtime.halt(stop(terminal, served).code()), "waybill-stop");
            runtime.addShutdownHook(onSignal);
            monitoring.watch(served.standing());
            announce(terminal, configuration, served.address(), console);
            monitoring.offerToJmx();
            served.stopped().join();
        }
        // The exit that follows runs the hook, which reports the cause and chooses the code.
        return Exit.DONE;
    }

    private void announce(
            Terminal terminal, Configuration configuration, InetSocketAddress address, @Nullable Console console) {
        String url = (configuration.usesTls() ? "waybills://" : "waybill://")
                + new WaybillUrl.Endpoint(address.getHostString(), address.getPort());
        String directory = configuration.data().toAbsolutePath().toString();
        Map<String, String> fields = new TreeMap<>(Map.of("url", url, "data", directory));
        if (console != null) {
            fields.put("console", console.link());
            if (!json) {
                terminal.note(console.announcement());
            }
        }
        try {
            report(terminal, "Listening on " + url + " with the data in " + directory, fields);
        } catch (IOException closedOutput) {
            terminal.note("Listening on " + url);
        }
    }

    private Exit stop(Terminal terminal, Served served) {
        try (Progress progress = new Progress(terminal, () -> "Stopping")) {
            served.stop().run();
            Refusal reason = served.stopped().join();
            if (reason.code() != ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE) {
                throw reason;
            }
        } catch (RuntimeException failure) {
            return Failure.of(failure).report(terminal, json);
        }
        if (!json) {
            terminal.note("Stopped.");
        }
        return Exit.DONE;
    }
}
