package io.waybill.engine;

import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes each request to the part of the engine that carries it out. */
record Desk(
        Clients clients,
        Directory directory,
        Intake intake,
        Router router,
        Sends sends,
        Receivers receivers,
        Transactions transactions,
        Branches branches,
        Temporaries temporaries,
        Subscriptions subscriptions,
        Browsing browsing,
        Administration administration,
        Operations operations) {

    /** Begins a request whose answer may come later. Returns null if it is not of such a kind. */
    @Nullable
    CompletableFuture<Reply> begin(ClientSession session, Request request) {
        if (request instanceof Request.Send || request instanceof Request.Acknowledge) {
            return null;
        } else if (request instanceof Request.Flow flow) {
            CompletableFuture<Reply> poll = receivers.flow(session, flow);
            return poll != null ? poll : CompletableFuture.completedFuture(Reply.DONE);
        } else if (request instanceof Request.Browse browse) {
            return browsing.browse(session, browse);
        } else if (request instanceof Request.FetchPiece fetch) {
            return browsing.piece(session, fetch);
        } else if (request instanceof Request.Unsubscribe unsubscribe) {
            return subscriptions.unsubscribe(session.client, unsubscribe.name());
        }
        return operations.begin(session, request);
    }

    /** Carries out a request whose answer is known at once. */
    Reply carryOut(ClientSession session, Request request) {
        if (request instanceof Request.Send send) {
            return directory.creatingNoQueueIfRefused(() -> sends.send(session, send));
        } else if (request instanceof Request.Acknowledge acknowledge) {
            transactions.acknowledge(session, acknowledge);
        } else if (request instanceof Request.Commit commit) {
            transactions.commitLocal(session, commit);
        } else if (request instanceof Request.Rollback rollback) {
            transactions.rollbackLocal(session, rollback.receipts());
        } else if (request instanceof Request.StagePiece piece) {
            intake.stage(session, piece);
        } else if (request instanceof Request.GiveBack giveBack) {
            receivers.giveBack(session, giveBack);
        } else if (request instanceof Request.Reject reject) {
            receivers.reject(session, reject);
        } else {
            return carryOutXa(session, request);
        }
        return Reply.DONE;
    }

    private Reply carryOutXa(ClientSession session, Request request) {
        if (request instanceof Request.XaStart start) {
            branches.start(session, start);
        } else if (request instanceof Request.XaEnd end) {
            branches.end(session, end);
        } else if (request instanceof Request.XaPrepare prepare) {
            return branches.prepare(session, prepare.branch());
        } else if (request instanceof Request.XaCommit commit) {
            branches.commit(session, commit);
        } else if (request instanceof Request.XaRollback rollback) {
            branches.rollback(session, rollback.branch());
        } else if (request instanceof Request.XaRecover) {
            return new Reply.Branches(branches.prepared(session));
        } else {
            return carryOutSetUp(session, request);
        }
        return Reply.DONE;
    }

    private Reply carryOutSetUp(ClientSession session, Request request) {
        Client client = session.client;
        if (request instanceof Request.OpenConsumer open) {
            receivers.open(session, open);
        } else if (request instanceof Request.CloseConsumer close) {
            receivers.close(session, close);
        } else if (request instanceof Request.CheckDestination check) {
            directory.creatingNoQueueIfRefused(() -> router.check(client.user, check.address()));
        } else if (request instanceof Request.CloseSession close) {
            receivers.giveBack(session.take(close.unrun()));
            clients.closeSession(session, close.receipts());
        } else if (request instanceof Request.Goodbye) {
            clients.goodbye(client);
        } else if (request instanceof Request.ClaimClientId claim) {
            clients.claimClientId(client, claim.clientId());
        } else if (request instanceof Request.CreateTemporary create) {
            temporaries.create(client, create.address());
        } else if (request instanceof Request.DeleteTemporary delete) {
            temporaries.delete(client, delete.address().name());

        } else if (request instanceof Request.ListQueues list) {
            return new Reply.Queues(administration.list(client.user, list.name()));
        }
        return Reply.DONE;
    }
}
