package io.waybill.server.cli;

import io.waybill.error.Text;
import io.waybill.settings.SettingValues;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code waybill.jar}. */
@Command(
        name = "waybill",
        description = "Runs a Waybill queue manager, and sends, receives and administers through one.",
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit codes:%n",
        footerHeading = Main.EXAMPLES,
        footer = {
            "  waybill serve",
            "  waybill send orders \"two crates of tea\"",
            "  waybill receive orders",
            "  waybill send --help"
        })
public final class Main {
    static final String EXAMPLES = "%nExamples:%n";

    private static final List<Class<?>> VERBS = List.of(
            ServeCommand.class,
            SendCommand.class,
            ReceiveCommand.class,
            BrowseCommand.class,
            TrackCommand.class,
            StatusCommand.class,
            QueryCommand.class,
            ExportCommand.class,
            ImportCommand.class,
            MigrateCommand.class,
            QueueCommands.class,
            DeadLetterCommands.class,
            BranchCommands.class,
            PeerCommands.class,
            ListCommands.class,
            KeyCommands.class,
            IdentityCommands.class,
            AuditCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            StoreCommands.class,
            ClusterCommands.class,
            UserCommands.class);
    private static final String LOG_FORMAT = "java.util.logging.SimpleFormatter.format";

    private final Terminal terminal;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 99,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] arguments) {
        System.getProperties().putIfAbsent(LOG_FORMAT, "%1$tFT%1$tT%1$tz %4$s %5$s%6$s%n");
        System.exit(run(Terminal.ofProcess(), arguments));
    }

    static int run(Terminal terminal, String... arguments) {
        if (String.join("", arguments).indexOf('\uFFFD') >= 0) {
            String advice = "An argument has characters that this locale cannot decode. Set LC_ALL=C.UTF-8.";
            return new Failure(Exit.USAGE, advice).report(terminal, false).code();
        }
        CommandLine commands = commands(terminal, arguments.length == 0 ? "" : arguments[0])
                .registerConverter(Duration.class, Main::duration)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(terminal.out(), true, StandardCharsets.UTF_8))
                .setErr(terminal.err())
                .setParameterExceptionHandler((misuse, all) -> explain(terminal, misuse));
        commands.getCommandSpec().version("Waybill " + Main.class.getPackage().getImplementationVersion());
        commands.getCommandSpec().usageMessage().exitCodeList(Exit.meanings());
        return commands.execute(arguments);
    }

    /** Builds only the verb that is named, if one is: picocli reads each by reflection, which slows start-up. */
    private static CommandLine commands(Terminal terminal, String first) {
        CommandLine commands = new CommandLine(new Main(terminal));
        for (Class<?> verb : VERBS) {
            if (verb.getAnnotation(Command.class).name().equals(first)) {
                return commands.addSubcommand(verb);
            }
        }
        VERBS.forEach(commands::addSubcommand);
        return commands.addSubcommand(new CompletionCommand());
    }

    Terminal terminal() {
        return terminal;
    }

    private static Duration duration(String text) {
        try {
            return SettingValues.duration("time", text);
        } catch (IllegalArgumentException bad) {
            throw new TypeConversionException("use a time such as 500ms, 30s, 5m, 2h or 1d");
        }
    }

    private static int explain(Terminal terminal, ParameterException misuse) {
        CommandLine command = misuse.getCommandLine();
        if (misuse instanceof UnmatchedArgumentException unmatched) {
            // Only the first word, and only up to its value: the rest may hold a password.
            String word = unmatched.getUnmatched().get(0).split("=", 2)[0];
            String what = unmatched.isUnknownOption() ? "Unknown option " : "Unexpected argument ";
            terminal.note("waybill: " + what + Text.quote(word) + ".");
            unmatched.printSuggestions(terminal.err());
        } else if (!command.getSubcommands().isEmpty()) {
            command.usage(terminal.err());
            return Exit.USAGE.code();
        } else {
            terminal.note(
                    "waybill: " + String.valueOf(misuse.getMessage()).replaceAll("(?i)(password=)[^&\\s]+", "$1***"));
        }
        terminal.note("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return Exit.USAGE.code();
    }
}
