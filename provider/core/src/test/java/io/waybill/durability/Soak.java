package io.waybill.durability;

import com.sun.management.UnixOperatingSystemMXBean;
import io.waybill.Admin;
import io.waybill.QueueInfo;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a queue manager at full rate around one parked message, and judges whether heap, disk, threads and files stay
 * flat. A restart would hide what grows within one run, so the first half has none, and the second has them all.
 */
public final class Soak {
    private static final double MIB = 1 << 20;
    private static final byte[] PARKED = SoakLane.body(7, 1_024);

    /** What is sampled in one half. */
    private record Gauges(Trend heap, Trend disk, Trend threads, Trend files) {
        Gauges(String when, double heapMib, double diskMib) {
            this(
                    new Trend("heap MiB, " + when, heapMib),
                    new Trend("disk MiB, " + when, diskMib),
                    new Trend("threads, " + when, 3),
                    new Trend("open files, " + when, 4));
        }

        List<Trend> all() {
            return List.of(heap, disk, threads, files);
        }
    }

    private final File directory;
    private final int port;
    private final List<SoakLane> lanes =
            Arrays.stream(SoakLane.Kind.values()).map(SoakLane::new).toList();
    private final ExecutorService workers = Executors.newFixedThreadPool(lanes.size());
    private final Gauges running = new Gauges("running", 16, 48);
    private final Gauges stopped = new Gauges("stopped", 1, 32);

    private double leastHeap = Double.MAX_VALUE;

    Soak(Path directory) throws IOException {
        this.directory = directory.toFile();
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
    }

    /** Takes a new directory, the minutes to run and the number of restarts. It exits with 1 if anything grows. */
    public static void main(String[] arguments) throws Exception {
        if (arguments.length != 3 || Files.exists(Path.of(arguments[0]))) {
            System.err.println("Usage: Soak NEW_DIRECTORY MINUTES RESTARTS");
            System.exit(2);
        }
        Soak soak = new Soak(Path.of(arguments[0]));
        List<Trend> trends = soak.run(Duration.ofMinutes(Long.parseLong(arguments[1])), Integer.parseInt(arguments[2]));
        trends.forEach(System.out::println);
        System.exit(trends.stream().allMatch(Trend::isFlat) ? 0 : 1);
    }

    /** Samples each half {@code restarts} times, and throws if a message is lost, repeated or changed. */
    List<Trend> run(Duration length, int restarts) throws Exception {
        long stepNs = length.toNanos() / 2 / restarts;
        long startNs = System.nanoTime();
        try {
            park();
            underLoad(false, () -> {
                for (int step = 1; step <= restarts; step++) {
                    waitUntil(startNs + step * stepNs);
                    sample(running, step);
                }
                return null;
            });
            for (int step = 1; step <= restarts; step++) {
                long endNs = startNs + (restarts + step) * stepNs;
                underLoad(false, () -> waitUntil(Math.max(endNs, System.nanoTime() + stepNs / 2)));
                sample(stopped, step);
            }
            underLoad(true, () -> null);
            checkOnlyTheParkedMessageIsLeft();
        } finally {
            workers.shutdown();
        }
        System.out.printf(
                Locale.ROOT,
                "%,d messages, %,.0f MiB, %d restarts, %d seconds%n",
                lanes.stream().mapToLong(SoakLane::received).sum(),
                lanes.stream().mapToLong(SoakLane::receivedBytes).sum() / MIB,
                restarts,
                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNs));
        List<Trend> trends = new ArrayList<>(running.all());
        trends.addAll(stopped.all());
        return trends;
    }

    private static Void waitUntil(long nanoTime) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(nanoTime - System.nanoTime());
        return null;
    }

    private WaybillConnectionFactory open() {
        return new WaybillConnectionFactory("waybill:file:" + directory + "?listen=127.0.0.1:" + port);
    }

    private void park() {
        try (WaybillConnectionFactory factory = open();
                JMSContext context = factory.createContext()) {
            context.createProducer().send(context.createQueue("parked"), PARKED);
        }
    }

    /** Starts the queue manager, keeps every lane busy during {@code meanwhile}, and stops it cleanly. */
    private void underLoad(boolean drain, Callable<?> meanwhile) throws Exception {
        AtomicBoolean going = new AtomicBoolean(true);
        try (WaybillConnectionFactory embedded = open();
                WaybillConnectionFactory remote = new WaybillConnectionFactory("waybill://127.0.0.1:" + port)) {
            embedded.admin().close();
            List<Future<?>> ends = new ArrayList<>();
            for (SoakLane lane : lanes) {
                ConnectionFactory factory = lane.kind == SoakLane.Kind.REMOTE ? remote : embedded;
                ends.add(workers.submit(() -> lane.run(factory, going::get, drain)));
            }
            meanwhile.call();
            going.set(false);
            for (Future<?> end : ends) {
                end.get();
            }
        }
    }

    private static double liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getType() == MemoryType.HEAP)
                        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                        .sum()
                / MIB;
    }

    /** Threads that are still ending keep a stopped queue manager alive for a moment. A leak outlasts the wait. */
    private double settledHeap() {
        double heap = liveHeap();
        for (int tries = 0; tries < 10 && heap > leastHeap + 1; tries++) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
            heap = liveHeap();
        }
        leastHeap = Math.min(leastHeap, heap);
        return heap;
    }

    private void sample(Gauges gauges, int step) {
        double heap = gauges.equals(running) ? liveHeap() : settledHeap();
        double disk =
                Arrays.stream(directory.listFiles()).mapToLong(File::length).sum() / MIB;
        int threads = ManagementFactory.getThreadMXBean().getThreadCount();
        long files = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : 0;
        gauges.heap.add(heap);
        gauges.disk.add(disk);
        gauges.threads.add(threads);
        gauges.files.add((double) files);
        if (step % 10 == 0) {
            System.out.printf(
                    Locale.ROOT,
                    "%s %4d: heap %5.1f MiB, disk %6.1f MiB, %d threads, %d open files%n",
                    gauges.equals(running) ? "sample" : "restart",
                    step,
                    heap,
                    disk,
                    threads,
                    files);
        }
    }

    private void checkOnlyTheParkedMessageIsLeft() throws JMSException {
        try (WaybillConnectionFactory factory = open();
                Admin admin = factory.admin();
                JMSContext context = factory.createContext()) {
            long left =
                    admin.listQueues().stream().mapToLong(QueueInfo::messages).sum();
            byte[] body = context.createConsumer(context.createQueue("parked")).receiveBodyNoWait(byte[].class);
            if (left != 1 || !Arrays.equals(body, PARKED)) {
                throw new IllegalStateException(left + " messages are left, and not just the parked one.");
            }
        }
    }
}
