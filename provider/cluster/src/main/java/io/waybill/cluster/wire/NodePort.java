package io.waybill.cluster.wire;

import io.waybill.error.Text;
import io.waybill.network.socket.Tls;
import io.waybill.settings.WaybillUrl;
import io.waybill.store.disk.Scheduler;
import io.waybill.store.disk.StoreThreads;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A node's port for other nodes, and its lines to theirs. */
public final class NodePort implements Closeable {
    /** What one node can ask of another. The order is part of the wire format. */
    public enum Call {
        INTRODUCE,
        INVITE,
        VOTE,
        APPEND,
        SNAPSHOT,
        STAND
    }

    /** Answers calls, on a thread for each connection. */
    public interface Desk {
        byte[] answer(Call call, ByteBuffer request) throws IOException;
    }

    private static final System.Logger LOG = System.getLogger(NodePort.class.getName());
    private static final List<Call> CALLS = List.of(Call.values());
    private static final int MOST_CALLERS = 128;
    private static final long WATCH_MS = 100;
    private static final Duration GREETING = Duration.ofSeconds(10);
    private static final Duration IDLE = Duration.ofMinutes(2);
    private static final Duration WARNING_INTERVAL = Duration.ofMinutes(1);

    private final @Nullable Tls tls;
    private final ServerSocketChannel port;
    private final Set<Line> lines = ConcurrentHashMap.newKeySet();
    private final Map<WaybillUrl.Endpoint, Deque<Line>> idle = new ConcurrentHashMap<>();
    private final Semaphore callers = new Semaphore(MOST_CALLERS);
    private final Scheduler threads = new StoreThreads();
    private volatile long warnedAtNs = System.nanoTime() - WARNING_INTERVAL.toNanos();

    /** Takes the port, and answers nobody until {@link #start}. */
    public NodePort(InetSocketAddress address, @Nullable Tls tls) throws IOException {
        this.tls = tls;
        port = ServerSocketChannel.open();
        try {
            port.bind(address);
        } catch (IOException taken) {
            port.close();
            throw taken;
        }
    }

    public void start(Desk desk) {
        threads.worker("waybill-node-port", () -> accept(desk)).start();
        threads.worker("waybill-node-watch", this::watch).start();
    }

    /** Returns the answer of the node at {@code address}. The request may arrive twice. */
    public ByteBuffer call(WaybillUrl.Endpoint address, Call call, byte[] request, Duration patience)
            throws IOException {
        Deque<Line> spare = idle.computeIfAbsent(address, first -> new ConcurrentLinkedDeque<>());
        while (true) {
            Line used = spare.pollFirst();
            Line line = used != null ? used : new Line(SocketChannel.open(), lines);
            Line.Frame answer;
            try {
                line.allow(patience);
                if (used == null) {
                    line.connect(address, tls);
                }
                line.write(CALLS.indexOf(call), request);
                answer = line.read();
            } catch (IOException failure) {
                line.close();
                if (used == null || line.isOverdue() || Thread.currentThread().isInterrupted()) {
                    spare.forEach(Line::close);
                    spare.clear();
                    throw explain(failure, line, patience);
                }
                // The other end may have restarted since this line was last used.
                continue;
            }
            line.allow(IDLE);
            spare.addFirst(line);
            if (answer.kind() != Line.ANSWER) {
                throw new IOException(Text.printable(
                        StandardCharsets.UTF_8.decode(answer.content()).toString()));
            }
            return answer.content();
        }
    }

    private static IOException explain(IOException failure, Line line, Duration patience) {
        if (Thread.currentThread().isInterrupted()) {
            return new InterruptedIOException("Interrupted");
        } else if (line.isOverdue()) {
            return new IOException("No answer within " + patience.toMillis() + " ms");
        }
        return failure.getMessage() == null ? new IOException("The connection was closed", failure) : failure;
    }

    private long watch() {
        boolean open = port.isOpen();
        lines.forEach(open ? Line::closeIfOverdue : Line::close);
        return open || !lines.isEmpty() ? WATCH_MS : Scheduler.Job.DONE;
    }

    private long accept(Desk desk) {
        try {
            SocketChannel accepted = port.accept();
            String caller = String.valueOf(accepted.socket().getRemoteSocketAddress());
            Line line = new Line(accepted, lines);
            if (callers.tryAcquire()) {
                threads.once("waybill-node-call", () -> serve(line, caller, desk));
            } else {
                line.close();
            }
            return Scheduler.Job.AGAIN;
        } catch (IOException failure) {
            return port.isOpen() ? WATCH_MS : Scheduler.Job.DONE;
        }
    }

    private void serve(Line line, String caller, Desk desk) {
        boolean greeted = false;
        try (line) {
            line.allow(GREETING);
            line.accept(tls);
            greeted = true;
            while (port.isOpen()) {
                line.allow(IDLE);
                answer(line, line.read(), desk);
            }
        } catch (IOException ended) {
            if (!greeted && ended.getMessage() != null && System.nanoTime() - warnedAtNs > WARNING_INTERVAL.toNanos()) {
                warnedAtNs = System.nanoTime();
                LOG.log(
                        System.Logger.Level.WARNING,
                        "Turned " + caller + " away from the port for nodes. " + Text.printable(ended.getMessage())
                                + ".");
            }
        } finally {
            callers.release();
        }
    }

    private static void answer(Line line, Line.Frame request, Desk desk) throws IOException {
        byte[] answer;
        try {
            if (request.kind() >= CALLS.size()) {
                throw new IOException("This node does not know the call " + request.kind());
            }
            answer = desk.answer(CALLS.get(request.kind()), request.content());
        } catch (IOException | RuntimeException failure) {
            String why = failure.getMessage() != null ? failure.getMessage() : failure.toString();
            line.write(Line.FAILURE, why.getBytes(StandardCharsets.UTF_8));
            return;
        }
        line.write(Line.ANSWER, answer);
    }

    @Override
    public void close() throws IOException {
        port.close();
        lines.forEach(Line::close);
    }
}
