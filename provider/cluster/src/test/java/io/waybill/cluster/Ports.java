package io.waybill.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds ports that a node can be told before it starts, and keep across restarts. */
public final class Ports {
    /** Below the ports that the system gives to outgoing connections. */
    private static final int FIRST = 12_000;

    private static final int COUNT = 20_000;
    private static final AtomicInteger NEXT = new AtomicInteger(new Random().nextInt(COUNT));

    private Ports() {}

    public static int free() {
        while (true) {
            int port = FIRST + NEXT.getAndIncrement() % COUNT;
            try (ServerSocket trial = new ServerSocket(port, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
                return trial.getLocalPort();
            } catch (IOException taken) {
                // The next may be free.
            }
        }
    }
}
