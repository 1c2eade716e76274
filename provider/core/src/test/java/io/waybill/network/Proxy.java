package io.waybill.network;

import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameReader;
import io.waybill.network.wire.Samples;
import io.waybill.protocol.Request;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Stands between clients and a server on loopback, and loses the frames that a test chooses. */
public final class Proxy implements AutoCloseable {
    private final ServerSocket port = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Predicate<Request>> requestToLose = new AtomicReference<>();
    private final AtomicReference<Predicate<Request>> replyToLose = new AtomicReference<>();
    private final AtomicInteger losses = new AtomicInteger();
    private volatile int target;
    private volatile boolean shut;

    public Proxy(int target) throws IOException {
        this.target = target;
        run(() -> {
            while (true) {
                accept(port.accept());
            }
        });
    }

    public String url() {
        return "waybill://127.0.0.1:" + port.getLocalPort();
    }

    public void pointAt(int serverPort) {
        target = serverPort;
    }

    /** Cuts the connection in place of passing on the next request that matches. */
    public void loseRequest(Predicate<Request> matches) {
        requestToLose.set(matches);
    }

    /** Passes on the next request that matches, and cuts the connection in place of the first reply that covers it. */
    public void loseReply(Predicate<Request> matches) {
        replyToLose.set(matches);
    }

    /** Returns how many chosen frames have been lost. */
    public int losses() {
        return losses.get();
    }

    /** Returns how many sockets pass through it now. */
    public int sockets() {
        return links.size();
    }

    public void cut() {
        // A copy, or a client that is quick to come back would be cut again.
        List.copyOf(links).forEach(Link::cut);
    }

    /** Cuts every connection, and each new one, until {@link #reopen}. */
    public void shut() {
        shut = true;
        cut();
    }

    public void reopen() {
        shut = false;
    }

    /** Makes the present connections swallow what the server says. */
    public void muteServer() {
        links.forEach(link -> link.muted = true);
    }

    /** Makes the present connections swallow everything, a close included, as a dead network does. */
    public void fallSilent() {
        links.forEach(link -> link.silent = true);
    }

    @Override
    public void close() throws IOException {
        port.close();
        cut();
    }

    private void accept(Socket client) throws IOException {
        Link link = new Link(client, new Socket());
        links.add(link);
        try {
            if (shut) {
                throw new IOException("shut");
            }
            link.server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target));
            run(() -> link.pump(client, link.server));
            run(() -> link.pump(link.server, client));
        } catch (IOException serverIsDown) {
            link.cut();
        }
    }

    private interface UntilClosed {
        void run() throws IOException;
    }

    private static void run(UntilClosed task) {
        Thread thread = new Thread(() -> quietly(task), "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void quietly(UntilClosed task) {
        try {
            task.run();
        } catch (IOException closed) {
            // That is how each of the proxy's threads ends.
        }
    }

    private final class Link {
        final Socket client;
        final Socket server;
        volatile boolean silent;
        volatile boolean muted;
        private volatile int doomedSession = -1;
        private volatile long doomedTicket;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        void cut() {
            links.remove(this);
            quietly(client::close);
            quietly(server::close);
        }

        void pump(Socket from, Socket to) throws IOException {
            try {
                to.setTcpNoDelay(true);
                DataInputStream in = new DataInputStream(new BufferedInputStream(from.getInputStream()));
                OutputStream out = new BufferedOutputStream(to.getOutputStream());
                out.write(in.readNBytes(FrameReader.preamble().length));
                for (Frame frame = Wire.read(in); !loses(frame); frame = Wire.read(in)) {
                    if (!silent && !(muted && from.equals(server))) {
                        out.write(Samples.bytes(frame));
                        if (in.available() == 0) {
                            out.flush();
                        }
                    }
                }
                losses.incrementAndGet();
                out.flush();
            } finally {
                if (!silent) {
                    cut();
                }
            }
        }

        private boolean loses(Frame frame) {
            if (frame instanceof Frame.Call call) {
                if (takes(replyToLose, call)) {
                    doomedSession = call.session();
                }
                if (call.session() == doomedSession && doomedTicket == 0) {
                    doomedTicket = call.ticket();
                }
                return takes(requestToLose, call);
            }
            return (frame instanceof Frame.Answer answer && answer.ticket() == doomedTicket)
                    || (frame instanceof Frame.Failure failure && failure.ticket() == doomedTicket);
        }

        private static boolean takes(AtomicReference<Predicate<Request>> rule, Frame.Call call) {
            Predicate<Request> matches = rule.get();
            return matches != null && matches.test(call.request()) && rule.compareAndSet(matches, null);
        }
    }
}
