package io.waybill.benchmarks.workload;

import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The workloads that measure what the broker's process uses. */
final class Footprint {
    /** Pools start their threads lazily, so this many may appear under any load. */
    private static final int LATE_THREADS = 16 + 2 * Runtime.getRuntime().availableProcessors();

    private Footprint() {}

    /** Returns the MiB of live heap with a consuming connection on half of twice as many queues. */
    static Outcome crowd(Trial trial, int connections) throws Exception {
        Session session = trial.session(Session.SESSION_TRANSACTED);
        Usage before = Usage.of(trial.job().broker().pid());
        List<MessageConsumer> consumers = new ArrayList<>();
        for (int slot = 0; slot < connections; slot++) {
            consumers.add(trial.session(Session.AUTO_ACKNOWLEDGE).createConsumer(trial.queue("crowd-" + slot)));
        }
        Ledger ledger = new Ledger(1);
        Payload payload = new Payload(trial);
        MessageProducer producer = session.createProducer(null);
        for (int slot = 0; slot < 2 * connections; slot++) {
            producer.send(
                    trial.queue("crowd-" + slot),
                    payload.create(session, ledger.account(0).issue(slot, 1)));
            trial.progressed();
        }
        session.commit();
        for (int slot = 0; slot < connections; slot++) {
            ledger.arrived(payload.read(trial.receive(consumers.get(slot))), slot);
            trial.progressed();
        }
        Usage after = Usage.of(trial.job().broker().pid());
        for (int slot = connections; slot < 2 * connections; slot++) {
            ledger.arrived(payload.read(trial.receive(session.createConsumer(trial.queue("crowd-" + slot)))), slot);
            trial.progressed();
        }
        session.commit();
        ledger.audit();
        String note = String.format(
                Locale.ROOT,
                "%,d connections, %,d queues; live heap %.1f MiB before; threads %d before, %d after",
                connections,
                2 * connections,
                before.heapMib(),
                before.threads(),
                after.threads());
        return after.threads() - before.threads() > LATE_THREADS
                ? Outcome.failure("threads grew with the load: " + note)
                : new Outcome(after.heapMib(), note);
    }

    /** Returns the percentage of one core used, after some traffic, while a listener waits. */
    static Outcome idle(Trial trial, int traffic) throws Exception {
        Backlog backlog = new Backlog(trial);
        backlog.fill(0, traffic, false);
        backlog.drain(traffic);
        trial.session(Session.AUTO_ACKNOWLEDGE)
                .createConsumer(backlog.queue)
                .setMessageListener(message -> trial.fail(new IllegalStateException("a message came again")));
        trial.pause(trial.effort().warmUpMs());
        ProcessHandle broker = trial.job().broker();
        Duration before = broker.info().totalCpuDuration().orElseThrow();
        long startNs = System.nanoTime();
        trial.pause(trial.effort().measureMs());
        Duration used = broker.info().totalCpuDuration().orElseThrow().minus(before);
        return Outcome.of(100 * (used.toNanos() / 1e9) / Trial.secondsSince(startNs));
    }

    private record Usage(long threads, double heapMib) {
        static Usage of(long pid) throws IOException {
            return new Usage(
                    ask(pid, "PerfCounter.print", "java\\.threads\\.live=(\\d+)"),
                    ask(pid, "GC.class_histogram", "Total\\s+\\d+\\s+(\\d+)") / (double) (1 << 20));
        }

        private static long ask(long pid, String command, String pattern) throws IOException {
            String jcmd =
                    Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
            Process process = new ProcessBuilder(jcmd, Long.toString(pid), command)
                    .redirectErrorStream(true)
                    .start();
            String answer = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            Matcher matcher = Pattern.compile(pattern).matcher(answer);
            if (!matcher.find()) {
                throw new IOException("jcmd " + command + " answered: " + answer);
            }
            return Long.parseLong(matcher.group(1));
        }
    }
}
