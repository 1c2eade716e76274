package io.waybill.cluster;

import io.waybill.cluster.data.Piece;
import io.waybill.cluster.raft.Term;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.manager.QueueManager;
import io.waybill.protocol.Endpoint;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Switchboard;
import io.waybill.store.disk.Scheduler;
import io.waybill.store.disk.StoreThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of the queue manager on the leader. A leader may have been deposed without knowing it. It can commit nothing
 * then, but it could say that something had not happened which its successor has done. So it proves its place, with a
 * commit, before it lets a connection in and before it says which branches are prepared.
 */
final class Reign implements Endpoint {
    private final Term term;
    private final QueueManager manager;
    private final Scheduler.Worker prover = new StoreThreads().worker("waybill-node-proof", this::prove);
    private final List<CompletableFuture<Endpoint>> unproven = new ArrayList<>();
    private boolean ended;

    Reign(Term term, QueueManager manager) {
        this.term = term;
        this.manager = manager;
        prover.start();
    }

    QueueManager manager() {
        return manager;
    }

    boolean lasts() {
        return term.lasts() && manager.isRunning();
    }

    /** Completes once this node is known to have led at some time after the call. */
    synchronized CompletableFuture<Endpoint> proven() {
        if (ended) {
            return CompletableFuture.failedFuture(term.ending());
        }
        CompletableFuture<Endpoint> proof = new CompletableFuture<>();
        unproven.add(proof);
        prover.wake();
        return proof;
    }

    private long prove() {
        List<CompletableFuture<Endpoint>> waiting;
        synchronized (this) {
            if (unproven.isEmpty()) {
                return ended ? Scheduler.Job.DONE : Scheduler.Job.WHEN_WOKEN;
            }
            waiting = List.copyOf(unproven);
            unproven.clear();
        }
        try {
            term.awaitCommit(term.append(Piece.of(Piece.Kind.PROOF)));
            waiting.forEach(proof -> proof.complete(this));
        } catch (RuntimeException failure) {
            term.end(failure.toString());
            waiting.forEach(proof -> proof.completeExceptionally(term.ending()));
        }
        return Scheduler.Job.AGAIN;
    }

    /** Cuts off every client and forgets what was not committed. Returns why it ended, which may be a failure. */
    Refusal end() {
        term.end("It is stopping.");
        synchronized (this) {
            ended = true;
        }
        prover.wake();
        manager.crash();
        Refusal why = manager.stopped().join();
        return why.code() == ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE ? term.ending() : why;
    }

    @Override
    public Limits limits() {
        return manager.endpoint().limits();
    }

    @Override
    public @Nullable Switchboard switchboard() {
        return manager.endpoint().switchboard();
    }

    @Override
    public Attachment attach(Hello hello, Consumer<Event> events) {
        Attachment attachment = manager.endpoint().attach(hello, events);
        return new Attachment() {
            @Override
            public void submit(int session, long number, Request request, @Nullable CompletableFuture<Reply> answer) {
                boolean aboutBranches = request instanceof Request.XaCommit
                        || request instanceof Request.XaRollback
                        || request instanceof Request.XaRecover;
                attachment.submit(
                        session,
                        number,
                        request,
                        answer != null && aboutBranches ? provenIfUncommitted(answer) : answer);
            }

            @Override
            public void detach() {
                attachment.detach();
            }
        };
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private CompletableFuture<Reply> provenIfUncommitted(CompletableFuture<Reply> answer) {
        CompletableFuture<Reply> decided = new CompletableFuture<>();
        decided.whenComplete((reply, failure) -> {
            boolean mayBeStale = reply instanceof Reply.Branches
                    || (failure instanceof Refusal refusal && refusal.code() == ErrorCode.XAER_NOTA);
            (mayBeStale ? proven().thenCompose(proof -> decided) : decided).whenComplete((proven, refusal) -> {
                if (refusal == null) {
                    answer.complete(proven);
                } else {
                    answer.completeExceptionally(refusal);
                }
            });
        });
        return decided;
    }
}
