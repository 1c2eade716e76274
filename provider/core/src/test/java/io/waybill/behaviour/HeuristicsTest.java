package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.waybill.admin.AuditEntry;
import io.waybill.admin.BranchInfo;
import io.waybill.admin.Sighting;
import io.waybill.admin.Stall;
import jakarta.jms.Message;
import jakarta.jms.XASession;
import java.time.Duration;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class HeuristicsTest extends Behaviour {
    private static final String XID = "1:00000001:01";

    /** Prepares a branch that has received "request" and sent "reply", and returns the reply. */
    private Message prepare() throws Exception {
        send("in", "request");
        XASession session = xaSession();
        XAResource resource = session.getXAResource();
        resource.start(xid(1), XAResource.TMNOFLAGS);
        next(session.createConsumer(queue("in")));
        Message reply = message("reply").sendIn(session, "out");
        resource.end(xid(1), XAResource.TMSUCCESS);
        resource.prepare(xid(1));
        return reply;
    }

    private static void fails(int code, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(XAException.class).hasFieldOrPropertyWithValue("errorCode", code);
    }

    @Everywhere(restarts = true)
    void aPreparedBranchShowsItsAgeAndMessagesAcrossACrash() throws Exception {
        Message reply = prepare();
        advance(5_000);
        crash();

        assertThat(admin().branches())
                .extracting("xid", "state", "age", "sends", "receives")
                .containsExactly(tuple(XID, BranchInfo.State.PREPARED, Duration.ofSeconds(5), 1, 1));
        assertThat(admin().branch(XID).messages())
                .extracting("queue", "state", "branch")
                .containsExactly(
                        tuple("in", Sighting.State.PREPARED_RECEIVE, XID),
                        tuple("out", Sighting.State.PREPARED_SEND, XID));
        assertThat(admin().track(reply.getJMSMessageID()).sightings())
                .map(Sighting::state)
                .containsExactly(Sighting.State.PREPARED_SEND);
        assertThat(admin().queueDetail("in").status().stall().cause()).isEqualTo(Stall.Cause.PREPARED);
        assertThat(admin().statistics().oldestPrepared()).hasSeconds(5);
    }

    private void theManagerIsToldUntilItForgets(int code) throws Exception {
        XAResource resource = xaSession().getXAResource();
        assertThat(resource.recover(XAResource.TMSTARTRSCAN)).hasSize(1);
        fails(code, () -> resource.commit(xid(1), false));
        fails(code, () -> resource.rollback(xid(1)));
        fails(XAException.XAER_DUPID, () -> resource.start(xid(1), XAResource.TMNOFLAGS));
        assertThat(admin().statistics())
                .extracting("preparedBranches", "heuristicBranches")
                .containsExactly(0, 1);

        resource.forget(xid(1));
        fails(XAException.XAER_NOTA, () -> resource.forget(xid(1)));
        crash();
        assertThat(xaSession().getXAResource().recover(XAResource.TMSTARTRSCAN)).isEmpty();
    }

    @Everywhere(restarts = true)
    void anOperatorsCommitTakesEffectOnceAndIsReportedAsHeuristic() throws Exception {
        prepare();
        admin().commitBranch(XID);
        refused("XA_HEURCOM", () -> admin().rollbackBranch(XID));
        crash();

        theManagerIsToldUntilItForgets(XAException.XA_HEURCOM);
        assertThat(depth("in")).isZero();
        assertThat(text(only("out"))).isEqualTo("reply");
    }

    @Everywhere(restarts = true)
    void anOperatorsRollbackFreesWhatWasReceivedAndIsReportedAsHeuristic() throws Exception {
        prepare();
        admin().rollbackBranch(XID);
        crash();

        theManagerIsToldUntilItForgets(XAException.XA_HEURRB);
        assertThat(only("in").getJMSRedelivered()).isTrue();
        assertThat(drain("out")).isEmpty();
    }

    @Everywhere
    void onlyAPreparedBranchCanBeDecidedAndOnlyADecidedOneForgotten() throws Exception {
        xaSession().getXAResource().start(xid(2), XAResource.TMNOFLAGS);
        prepare();

        refused("XAER_PROTO", () -> admin().commitBranch("1:00000002:01"));
        refused("XAER_NOTA", () -> admin().commitBranch("1:00000003:01"));
        refused("MQ_ERROR_INVALID_PARAMETER", () -> admin().commitBranch("1:xyz:01"));
        refused("XAER_NOTA", () -> admin().forgetBranch(XID));

        admin().commitBranch(XID);
        admin().forgetBranch(XID);
        assertThat(admin().branches()).isEmpty();
        assertThat(admin().auditLog())
                .map(AuditEntry::action)
                .containsExactly("commit branch " + XID, "forget branch " + XID);
    }
}
