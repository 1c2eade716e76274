package io.waybill.benchmarks;

import io.waybill.benchmarks.Assignment.Part;
import io.waybill.benchmarks.provider.Product;
import io.waybill.benchmarks.provider.Setup;
import io.waybill.benchmarks.workload.Effort;
import io.waybill.benchmarks.workload.Outcome;
import io.waybill.benchmarks.workload.Trial;
import io.waybill.benchmarks.workload.Workload;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;

/**
 * The main class of a broker's or a client's JVM. It reports on standard output and lives until it is killed or its
 * standard input ends, so it cannot outlive the program. It has no lambda, whose linking would count in {@code first}.
 */
public final class Child {
    static final String PULSE = "#pulse";
    static final String OUTCOME = "#outcome ";

    private static final long EXIT_MS = 20_000;

    private Child() {}

    public static void main(String[] arguments) {
        new Thread(new Lifeline(), "lifeline").start();
        Outcome outcome;
        try {
            outcome = perform(Assignment.parse(arguments));
        } catch (Exception | Error thrown) {
            outcome = explain(thrown);
        }
        System.out.println(OUTCOME + outcome.figure() + " " + outcome.note().replaceAll("\\p{Cntrl}+", " "));
    }

    private static Outcome perform(Assignment assignment) throws Exception {
        Product product = assignment.provider().load();
        Setup setup = assignment.setup();
        if (assignment.part() == Part.BROKER || setup.isEmbedded()) {
            product.start(setup);
        }
        if (assignment.part() == Part.BROKER) {
            return new Outcome(0, "listening");
        }
        Effort effort = assignment.job().effort();
        Workload workload = assignment.part() == Part.PRELUDE
                ? Objects.requireNonNull(assignment.row().prelude(effort))
                : assignment.row().workload(effort);
        Trial trial = new Trial(assignment.job(), product.names(setup), new Pulse());
        if (setup.need() == Setup.Need.FORWARDING) {
            trial.sendThrough(product.names(setup.of(1)), product.remotePrefix());
        }
        return workload.run(trial);
    }

    @SuppressWarnings("SystemOut")
    private static Outcome explain(Throwable thrown) {
        thrown.printStackTrace(System.out);
        Throwable cause = thrown instanceof ExecutionException ? Objects.requireNonNull(thrown.getCause()) : thrown;
        return cause instanceof UnsupportedOperationException ? Outcome.LACKS_IT : Outcome.failure(cause.toString());
    }

    private static final class Pulse implements Runnable {
        @Override
        public void run() {
            System.out.println(PULSE);
        }
    }

    /** Exits in order, which lets a profiler write its file, and halts if that hangs. */
    private static final class Lifeline implements Runnable {
        @Override
        public void run() {
            try {
                System.in.readAllBytes();
                new Thread(() -> System.exit(0), "exit").start();
                Thread.sleep(EXIT_MS);
            } catch (IOException | InterruptedException thrown) {
                thrown.printStackTrace(System.out);
            }
            Runtime.getRuntime().halt(1);
        }
    }
}
