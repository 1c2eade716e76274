package io.waybill.cluster;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.Endpoint;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets clients in while this node leads, and otherwise tells them why not, so that they try their next address. */
final class Reception implements Endpoint.Source {
    /** A client allows an attempt a second at least. Held for less, it needs no long pauses during an election. */
    private static final long HOLD_MS = 750;

    private final String name;
    private final Queue<CompletableFuture<Boolean>> held = new ConcurrentLinkedQueue<>();
    private volatile Situation situation = new Situation(null, false, "It is starting.");

    /** {@code elsewhere} says that another node is known to lead. */
    private record Situation(@Nullable Reign reign, boolean elsewhere, String description) {}

    Reception(String name) {
        this.name = name;
    }

    /** Each of these three returns whether that is news. */
    boolean open(Reign reign) {
        return set(new Situation(reign, false, "It leads its group."));
    }

    boolean referTo(String leader) {
        return set(new Situation(null, true, "It follows the leader " + Text.quote(leader) + "."));
    }

    boolean waitBecause(String why) {
        return set(new Situation(null, false, why));
    }

    private boolean set(Situation next) {
        boolean news = !next.equals(situation);
        situation = next;
        if (next.reign != null || next.elsewhere) {
            held.forEach(client -> client.complete(true));
        }
        return news;
    }

    boolean refers() {
        return situation.elsewhere;
    }

    String description() {
        return situation.description;
    }

    @Override
    public CompletableFuture<Endpoint> find() {
        CompletableFuture<Boolean> turn = new CompletableFuture<>();
        held.add(turn);
        Situation now = situation;
        if (now.reign != null || now.elsewhere) {
            turn.complete(true);
        }
        return turn.completeOnTimeout(false, HOLD_MS, TimeUnit.MILLISECONDS).thenCompose(inTime -> {
            held.removeIf(CompletableFuture::isDone);
            Situation then = situation;
            return then.reign != null
                    ? then.reign.proven()
                    : CompletableFuture.failedFuture(new Refusal(
                            ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE,
                            "The node " + Text.quote(name) + " does not serve clients now. " + then.description));
        });
    }
}
