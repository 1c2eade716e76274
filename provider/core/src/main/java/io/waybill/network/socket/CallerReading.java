package io.waybill.network.socket;

import io.waybill.protocol.Channel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.Selector;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a thread that waits on a busy connection read the socket itself, which spares each answer a hand-off from the
 * event loop. The loop keeps the socket while several threads wait, and takes it back when none has come for a moment.
 * One outlasts the sockets of its connection. Safe for any thread.
 */
public final class CallerReading {
    /** So many waits in a row, alone and each soon after the last, earn the socket. */
    private static final int STREAK = 16;

    /** A longer wait is left to the loop, so that an idle connection has no selector and no buffer. */
    private static final long BRIEF_NS = 10_000_000;

    private static final long UNREAD_NS = 2_000_000;

    // Guarded by this.
    private @Nullable FrameSocket socket;
    private @Nullable Lease lease;
    private boolean loopIsReading;
    private int sleepers;
    private int streak;
    private long lastWaitNs;

    /** Returns the calling thread's turn, or null if it must sleep and be woken. */
    public synchronized Channel.@Nullable Turn takeTurn() {
        if (socket == null || sleepers > 0 || (lease != null && lease.taken)) {
            streak = 0;
            return null;
        }
        if (lease == null) {
            long nowNs = System.nanoTime();
            streak = nowNs - lastWaitNs < BRIEF_NS ? Math.min(streak + 1, STREAK) : 0;
            lastWaitNs = nowNs;
            if (streak < STREAK || loopIsReading) {
                return null;
            }
            try {
                lease = new Lease(socket);
            } catch (IOException noSelector) {
                streak = 0;
                return null;
            }
        }
        lease.taken = true;
        return lease;
    }

    public synchronized void countSleepers(int change) {
        sleepers += change;
        if (sleepers > 0 && lease != null && !lease.taken) {
            endLease();
        }
    }

    /** Begins with a socket that the loop is in the middle of reading. */
    synchronized void attach(FrameSocket fresh) {
        socket = fresh;
        loopIsReading = true;
    }

    synchronized void detach() {
        socket = null;
        endLease();
    }

    /** Returns whether the loop may read. If so, no caller does until {@link #endLoopRead}. */
    synchronized boolean beginLoopRead() {
        loopIsReading = !isLeased();
        return loopIsReading;
    }

    synchronized void endLoopRead() {
        loopIsReading = false;
    }

    /** Returns whether callers still have the socket, having taken it from them if they have stopped coming. */
    synchronized boolean isLeased() {
        if (lease != null && !lease.taken && System.nanoTime() - lastWaitNs > UNREAD_NS) {
            endLease();
        }
        return lease != null;
    }

    private synchronized void endTurn(Lease ended, boolean brief) {
        ended.taken = false;
        lastWaitNs = System.nanoTime();
        if (ended.equals(lease) && (sleepers > 0 || !brief)) {
            endLease();
        }
    }

    private void endLease() {
        if (lease != null) {
            lease.close();
            lease = null;
            streak = 0;
        }
    }

    /** The time during which the loop does not read. */
    private final class Lease implements Channel.Turn {
        private final FrameSocket leased;
        private final Selector selector = Selector.open();
        private final ByteBuffer input = ByteBuffer.allocate(SocketOutbox.BATCH_BYTES);
        boolean taken;

        Lease(FrameSocket leased) throws IOException {
            this.leased = leased;
            try {
                leased.watchWith(selector);
            } catch (IOException closed) {
                selector.close();
                throw closed;
            }
        }

        @Override
        public void readUntil(BooleanSupplier over, long nanos) {
            long startNs = System.nanoTime();
            long allowedNs = Math.min(nanos, BRIEF_NS);
            boolean brief = false;
            try {
                for (long leftNs = allowedNs;
                        !over.getAsBoolean();
                        leftNs = allowedNs - (System.nanoTime() - startNs)) {
                    if (leftNs <= 0 || Thread.currentThread().isInterrupted()) {
                        return;
                    }
                    if (selector.select(key -> {}, Math.max(1, leftNs / 1_000_000)) > 0
                            && !leased.readOnCaller(input)) {
                        return;
                    }
                }
                brief = true;
            } catch (IOException | ClosedSelectorException ended) {
                // The loop reads again, if there is still a socket.
            } finally {
                endTurn(this, brief);
            }
        }

        @Override
        public void wake() {
            selector.wakeup();
        }

        void close() {
            try {
                selector.close();
            } catch (IOException ignored) {
                // Its descriptors are released all the same.
            }
            leased.readOnLoop();
        }
    }
}
