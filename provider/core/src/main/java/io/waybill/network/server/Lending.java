package io.waybill.network.server;

import io.waybill.network.socket.Loop;
import io.waybill.protocol.Endpoint;
import io.waybill.protocol.Request;

/**
 * Lets an event loop sync the log for all that it has just read, which saves two thread hand-offs. The loop's other connections
 * wait meanwhile, so it does so only for little work, on a disk that is quick. Safe for any thread.
 */
final class Lending {
    private static final long QUICK_NS = 1_000_000;
    /** After a slow sync the loops abstain for so many times as long. */
    private static final int ABSTINENCE = 20;

    /** Abstinence that is not served, so that a stray slow sync or a garbage collection costs nothing. */
    private static final long FORGIVEN_NS = 1_000_000_000;

    /** With more requests unanswered, or messages in a commit, the loop is better off reading while the log's thread writes. */
    private static final int FEW = 40;

    /** A stream of requests comes in bursts, and the first of each would find none unanswered. */
    private static final long AFTER_CROWD_NS = 10_000_000;

    private volatile long abstainUntilNs = System.nanoTime() - FORGIVEN_NS;
    private volatile long crowdedAtNs = System.nanoTime() - AFTER_CROWD_NS;

    /** Offers the loop for a request that is about to be submitted. The sync follows what else the loop has to read and write. */
    void offer(Request request, int unanswered, Endpoint endpoint, Loop loop) {
        if (waitsForDisk(request)
                && isFree(unanswered)
                && endpoint.lendThread()
                && !loop.later(() -> workAfterWrites(endpoint, loop))) {
            endpoint.workOnLoan();
        }
    }

    private boolean isFree(int unanswered) {
        long nowNs = System.nanoTime();
        if (unanswered > FEW) {
            crowdedAtNs = nowNs;
        }
        return nowNs - crowdedAtNs >= AFTER_CROWD_NS && nowNs - abstainUntilNs >= 0;
    }

    private void workAfterWrites(Endpoint endpoint, Loop loop) {
        if (!loop.later(() -> work(endpoint))) {
            endpoint.workOnLoan();
        }
    }

    private static boolean waitsForDisk(Request request) {
        return request instanceof Request.Send send
                ? send.unit() == Request.Unit.NONE && send.head().persistent()
                : (request instanceof Request.Commit commit && commit.messages() <= FEW)
                        || request instanceof Request.XaPrepare
                        || request instanceof Request.XaCommit
                        || request instanceof Request.Acknowledge;
    }

    private void work(Endpoint endpoint) {
        long startNs = System.nanoTime();
        endpoint.workOnLoan();
        long endNs = System.nanoTime();
        if (endNs - startNs > QUICK_NS) {
            abstainUntilNs = endNs + Math.max(abstainUntilNs - endNs, -FORGIVEN_NS) + ABSTINENCE * (endNs - startNs);
        }
    }
}
