package io.waybill.server.cli;

import io.waybill.error.Text;
import io.waybill.server.configuration.Configuration;
import io.waybill.server.configuration.UserEditor;
import io.waybill.settings.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs over the users in a configuration file. */
@Command(
        name = "user",
        description = "Add users to a configuration file.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = UserCommands.Add.class,
        footerHeading = Main.EXAMPLES,
        footer = "  waybill user add ann")
final class UserCommands {
    private UserCommands() {}

    @Command(
            name = "add",
            description = {
                "Write a user and a hash of the password into the configuration file, or change a user's password.",
                "A terminal asks for the password; otherwise it is the first line of standard input."
            },
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill user add ann", "  waybill user add shop --role shop --password-file shop.password"})
    static final class Add extends Verb {
        @Parameters(paramLabel = "NAME", description = "The user.")
        String name = "";

        @Option(
                names = "--role",
                paramLabel = "ROLE",
                split = ",",
                description = "A role that the file defines. Repeatable. Default: keep the user's roles.")
        List<String> roles = new ArrayList<>();

        @Option(names = "--config", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}, created if need be.")
        Path file = Configuration.DEFAULT_FILE;

        @Option(
                names = "--password-file",
                paramLabel = "FILE",
                description = "A file whose first line is the password.")
        @Nullable
        Path passwordFile;

        @Override
        Exit run(Terminal terminal) throws IOException {
            UserEditor editor = new UserEditor(file, name, roles);
            String password = password(terminal);
            if (password.isEmpty()) {
                throw new Failure(Exit.USAGE, "The password is empty. Nothing was changed.");
            }
            editor.save(password);
            String done = editor.hasPassword() ? "Changed the password of " : "Added ";
            report(
                    terminal,
                    done + Text.quote(name) + " in " + file + ". A server reads it when it starts.",
                    Map.of(editor.hasPassword() ? "changed" : "added", name));
            if (editor.lacksRights()) {
                terminal.note(Text.quote(name) + " has no role, and so no rights. Give one with --role.");
            }
            return Exit.DONE;
        }

        private String password(Terminal terminal) throws IOException {
            if (passwordFile != null) {
                return Secrets.resolve("password", Secrets.inFile(passwordFile));
            }
            if (!terminal.isInteractive()) {
                return Secrets.firstLine("password", "standard input", terminal.in());
            }
            String password = terminal.askSecret("New password");
            if (password == null || !password.equals(terminal.askSecret("The same again"))) {
                throw new Failure(Exit.USAGE, "The two passwords differ. Nothing was changed.");
            }
            return password;
        }
    }
}
