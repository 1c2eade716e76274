package io.waybill.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.waybill.error.Refusal;
import io.waybill.protocol.Operation;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Shapes;
import io.waybill.security.Right;
import io.waybill.security.Rights;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes each of an operator's requests to the part of the engine that carries it out, and through the audit log. */
record Operations(
        Effects effects,
        Directory directory,
        Audit audit,
        Administration administration,
        Backups backups,
        Controls controls,
        Statuses statuses,
        Searches searches,
        Shifts shifts,
        Branches branches,
        Vitals vitals,
        LinkOperations links,
        ClusterControls cluster) {

    /** Begins an operator's request. Returns null for any other. */
    @Nullable
    CompletableFuture<Reply> begin(ClientSession session, Request request) {
        String action = Audit.actionOf(request);
        Operation<?> operation = request instanceof Request.Administer administer ? administer.operation() : null;
        if (action == null && operation == null) {
            return null;
        }
        CompletableFuture<?> outcome;
        try {
            outcome = operation == null ? changeQueue(session.user(), request) : carryOut(session, operation);
        } catch (Refusal refusal) {
            if (action != null) {
                audit.refused(session.client, action, refusal);
            }
            throw refusal;
        }
        if (action != null) {
            audit.begun(session.client, action, operation != null && operation.continues(), outcome);
        }
        return outcome.thenCompose(value -> onceStored(
                operation == null ? (Reply) value : new Reply.Result(Shapes.encodeResult(operation, value))));
    }

    private CompletableFuture<Reply> onceStored(Reply reply) {
        CompletableFuture<Reply> stored = new CompletableFuture<>();
        effects.whenStored(() -> stored.complete(reply));
        return stored;
    }

    private CompletableFuture<Reply> changeQueue(@Nullable String user, Request request) {
        if (request instanceof Request.PurgeQueue purge) {
            return administration.purge(user, purge.name());
        } else if (request instanceof Request.DeleteQueue delete) {
            return administration.delete(user, delete.name());
        } else if (request instanceof Request.CreateQueue create) {
            administration.create(user, create);
        } else {
            administration.configure(user, (Request.ConfigureQueue) request);
        }
        return completedFuture(Reply.DONE);
    }

    /** Only the engine's owner may complete the result. */
    private CompletableFuture<?> carryOut(ClientSession session, Operation<?> operation) {
        String user = session.user();
        if (operation instanceof Operation.Pause pause) {
            return controls.pause(user, pause);
        } else if (operation instanceof Operation.BeginBackup
                || operation instanceof Operation.ReadBackup
                || operation instanceof Operation.EndBackup) {
            requireEverything(user);
            return backups.carryOut(session.client, operation);
        } else if (operation instanceof Operation.OnLinks<?> onLinks) {
            requireEverything(user);
            return completedFuture(links.carryOut(onLinks));
        } else if (operation instanceof Operation.Shift shift) {
            return shifts.step(user, shift);
        } else if (operation instanceof Operation.DropConsumer drop) {
            controls.drop(user, drop);
        } else if (operation instanceof Operation.Decide decide) {
            branches.decide(session, decide);
        } else if (operation instanceof Operation.Forget forget) {
            branches.forgetDecided(session, forget.branch());
        } else {
            return answer(session, operation);
        }
        return completedFuture(null);
    }

    /** Carries out an operation that changes nothing. */
    private CompletableFuture<?> answer(ClientSession session, Operation<?> operation) {
        String user = session.user();
        if (operation instanceof Operation.ListStatuses) {
            return statuses.list(user);
        } else if (operation instanceof Operation.Describe describe) {
            return statuses.describe(user, describe.queue());
        } else if (operation instanceof Operation.Show show) {
            return searches.show(session.client, show);
        } else if (operation instanceof Operation.Track track) {
            return searches.track(user, track);
        } else if (operation instanceof Operation.TrackPrepared track) {
            return completedFuture(searches.trackPrepared(user, track));
        } else if (operation instanceof Operation.SumUp sumUp) {
            return searches.sumUp(user, sumUp);
        } else if (operation instanceof Operation.ListBranches) {
            return completedFuture(branches.unfinished(session));
        } else if (operation instanceof Operation.DescribeBranch describe) {
            return completedFuture(branches.describe(session, describe.branch()));
        } else if (operation instanceof Operation.ReadStatistics) {
            requireEverything(user);
            return vitals.snapshot();
        } else if (operation instanceof Operation.ReadAudit) {
            requireEverything(user);
            return completedFuture(audit.entries());
        } else if (operation instanceof Operation.DescribeCluster) {
            requireEverything(user);
            return completedFuture(cluster.describe());
        } else if (operation instanceof Operation.ChangeCluster change) {
            requireEverything(user);
            return cluster.change(change);
        }
        throw new IllegalStateException("Nothing carries out " + operation.getClass());
    }

    private void requireEverything(@Nullable String user) {
        directory.require(user, Right.ADMINISTER, Rights.EVERYTHING, "*");
    }
}
