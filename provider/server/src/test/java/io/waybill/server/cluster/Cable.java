package io.waybill.server.cluster;

import io.waybill.cluster.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A proxy from one node to another. While a direction is cut its bytes wait, as they do in TCP, and later arrive stale. */
final class Cable implements AutoCloseable {
    private final ServerSocket port = new ServerSocket(Ports.free(), 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    Cable(int target, BooleanSupplier cutThere, BooleanSupplier cutBack) throws IOException {
        inBackground(() -> {
            while (true) {
                Socket caller = port.accept();
                inBackground(() -> {
                    try (caller;
                            Socket callee = new Socket(port.getInetAddress(), target)) {
                        sockets.addAll(List.of(caller, callee));
                        inBackground(() -> carry(callee, caller, cutBack));
                        carry(caller, callee, cutThere);
                    }
                });
            }
        });
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (IOException closed) {
                        // Each end finds out for itself.
                    }
                },
                "cable");
        thread.setDaemon(true);
        thread.start();
    }

    private void carry(Socket from, Socket to, BooleanSupplier cut) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[64 << 10];
            for (int count = 0; count >= 0; count = from.getInputStream().read(bytes)) {
                awaitMending(cut);
                to.getOutputStream().write(bytes, 0, count);
            }
            awaitMending(cut);
        } finally {
            sockets.remove(from);
        }
    }

    private void awaitMending(BooleanSupplier cut) {
        while (cut.getAsBoolean() && !port.isClosed()) {
            LockSupport.parkNanos(20_000_000);
        }
    }

    String address() {
        return "127.0.0.1:" + port.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        port.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
