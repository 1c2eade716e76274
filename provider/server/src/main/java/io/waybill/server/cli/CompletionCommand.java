package io.waybill.server.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints the script that teaches a shell the verbs and their options. */
@Command(
        name = "completion",
        description = "Print a completion script for bash.",
        footerHeading = Main.EXAMPLES,
        footer = "  source <(waybill completion)")
final class CompletionCommand implements Runnable {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        String script = AutoComplete.bash(spec.root().name(), spec.root().commandLine());
        spec.commandLine().getOut().append(script).flush();
    }
}
