package io.waybill.benchmarks;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What the disk and the loopback interface can do with no broker in the way.
 *
 * @param syncsByKib for each size, how often a second it can be written to a preallocated file and synced
 */
record Limits(SortedMap<Integer, Double> syncsByKib, double roundTrips) {
    private static final int KIB = 1 << 10;
    private static final int FILE_BYTES = 32 << 20;

    /** One operation to count. */
    private interface Step {
        void run() throws IOException;
    }

    double syncsOfOneKib() {
        return Objects.requireNonNull(syncsByKib.get(1));
    }

    static Limits measure(Path directory, long msEach) throws IOException {
        SortedMap<Integer, Double> syncs = new TreeMap<>();
        Path path = directory.resolve("limits");
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            // Written a page at a time: the kernel may cache larger writes in larger units, and sync a whole one.
            ByteBuffer zeros = ByteBuffer.allocateDirect(4 * KIB);
            while (file.position() < FILE_BYTES) {
                file.write(zeros.clear());
            }
            file.force(true);
            for (int kib : new int[] {1, 16, 256}) {
                syncs.put(kib, syncs(file, kib * KIB, msEach));
            }
        }
        Files.delete(path);
        return new Limits(syncs, roundTrips(msEach));
    }

    private static double syncs(FileChannel file, int size, long ms) throws IOException {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        ByteBuffer block = ByteBuffer.allocateDirect(size).put(content);
        AtomicLong written = new AtomicLong();
        return rate(ms, () -> {
            file.write(block.clear(), written.getAndAdd(size) % FILE_BYTES);
            file.force(false);
        });
    }

    private static double roundTrips(long ms) throws IOException {
        try (ServerSocketChannel listener =
                        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                SocketChannel client = SocketChannel.open(listener.getLocalAddress())) {
            SocketChannel server = listener.accept();
            server.setOption(StandardSocketOptions.TCP_NODELAY, true);
            client.setOption(StandardSocketOptions.TCP_NODELAY, true);
            new Thread(() -> echo(server), "echo").start();
            ByteBuffer message = ByteBuffer.allocateDirect(KIB);
            return rate(ms, () -> {
                client.write(message.clear());
                if (!readFully(client, message)) {
                    throw new EOFException("The loopback connection closed.");
                }
            });
        }
    }

    private static void echo(SocketChannel server) {
        ByteBuffer message = ByteBuffer.allocateDirect(KIB);
        try (server) {
            while (readFully(server, message)) {
                server.write(message.flip());
            }
        } catch (IOException thrown) {
            throw new UncheckedIOException(thrown);
        }
    }

    private static boolean readFully(SocketChannel channel, ByteBuffer buffer) throws IOException {
        buffer.clear();
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                return false;
            }
        }
        return true;
    }

    /** Returns the best rate of three spells, since a limit is what the machine can do when undisturbed. */
    private static double rate(long ms, Step step) throws IOException {
        double best = 0;
        for (int spell = 0; spell < 3; spell++) {
            long startNs = System.nanoTime();
            long steps = 0;
            do {
                step.run();
                steps++;
            } while (System.nanoTime() - startNs < ms * 1_000_000 / 3);
            best = Math.max(best, steps * 1e9 / (System.nanoTime() - startNs));
        }
        return best;
    }
}
