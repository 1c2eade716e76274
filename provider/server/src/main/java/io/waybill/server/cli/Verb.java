package io.waybill.server.cli;

import io.waybill.server.view.Json;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** One command. Whatever it throws becomes a {@link Failure}. */
abstract class Verb implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--json", order = 90, description = "Print one JSON object a line, for scripts.")
    boolean json;

    abstract Exit run(Terminal terminal) throws Exception;

    @Override
    public final Integer call() {
        Terminal terminal = ((Main) spec.root().userObject()).terminal();
        try {
            return run(terminal).code();
        } catch (Exception | OutOfMemoryError thrown) {
            return Failure.of(thrown).report(terminal, json).code();
        }
    }

    /** Prints a result as a sentence, or as fields with {@code --json}. */
    final void report(Terminal terminal, String sentence, Map<String, ? extends @Nullable Object> fields)
            throws IOException {
        terminal.print(json ? Json.write(fields) : sentence);
    }

    static String messages(long count) {
        return count + (count == 1 ? " message" : " messages");
    }
}
