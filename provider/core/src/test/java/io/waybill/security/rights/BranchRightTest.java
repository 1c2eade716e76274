package io.waybill.security.rights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import jakarta.jms.JMSException;
import jakarta.jms.XASession;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class BranchRightTest extends RightsFixture {
    private static final Xid BRANCH = new Xid() {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return new byte[] {1};
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {2};
        }
    };

    private XASession xa(String user) throws JMSException {
        return closing(factory(user).createXAConnection()).createXASession();
    }

    private XAResource endedBranchOf(String user) throws Exception {
        XASession session = xa(user);
        XAResource resource = session.getXAResource();
        resource.start(BRANCH, XAResource.TMNOFLAGS);
        send(session, "open");
        resource.end(BRANCH, XAResource.TMSUCCESS);
        return resource;
    }

    private static Xid[] recover(XAResource resource) throws XAException {
        return resource.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN);
    }

    @Test
    void aBranchGivesNoRightToSend() throws Exception {
        XASession session = xa("sender");
        session.getXAResource().start(BRANCH, XAResource.TMNOFLAGS);
        assertDenied(() -> send(session, "secret"));
    }

    @Test
    void anotherUserCannotJoinOrFinishAnUnpreparedBranch() throws Exception {
        XAResource owner = endedBranchOf("sender");
        XAResource other = xa("worker").getXAResource();

        assertThatThrownBy(() -> other.start(BRANCH, XAResource.TMJOIN)).isInstanceOf(XAException.class);
        assertThatThrownBy(() -> other.prepare(BRANCH)).isInstanceOf(XAException.class);
        assertThatThrownBy(() -> other.commit(BRANCH, true)).isInstanceOf(XAException.class);
        assertThatThrownBy(() -> other.rollback(BRANCH)).isInstanceOf(XAException.class);

        assertThat(browse(root, "open")).isFalse();
        owner.commit(BRANCH, true);
        assertThat(receive(root, "open").getStringProperty("JMSXUserID")).isEqualTo("sender");
    }

    @Test
    void anotherUserNeitherSeesNorResolvesAPreparedBranch() throws Exception {
        endedBranchOf("sender").prepare(BRANCH);
        for (String user : List.of("worker", "keeper")) {
            XAResource other = xa(user).getXAResource();
            assertThat(recover(other)).isEmpty();
            assertStillInDoubt(() -> other.commit(BRANCH, false));
            assertStillInDoubt(() -> other.rollback(BRANCH));
        }
        XAResource owner = xa("sender").getXAResource();
        assertThat(recover(owner)).hasSize(1);
        owner.commit(BRANCH, false);
        assertThat(browse(root, "open")).isTrue();
    }

    /** Any other code tells a transaction manager that the branch is finished, and it would forget its decision. */
    private static void assertStillInDoubt(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        XAException.class,
                        refused -> assertThat(refused.errorCode).isIn(XAException.XAER_RMFAIL, XAException.XA_RETRY));
    }

    @Test
    void anAdministratorOfEverythingResolvesAnyPreparedBranch() throws Exception {
        endedBranchOf("sender").prepare(BRANCH);
        XAResource administrator = xa("root").getXAResource();
        assertThat(recover(administrator)).hasSize(1);
        administrator.rollback(BRANCH);
        assertThat(recover(xa("sender").getXAResource())).isEmpty();
        assertThat(depth("open")).isZero();
    }

    @Test
    void anOperatorNeedsTheRightOnEveryNameToSeeOrDecideAnotherUsersBranch() throws Exception {
        endedBranchOf("worker").prepare(BRANCH);
        String xid = admin.branches().get(0).xid();
        Admin keeper = admin("keeper");

        assertThat(keeper.branches()).isEmpty();
        assertDenied(() -> keeper.branch(xid));
        assertDenied(() -> keeper.commitBranch(xid));
        admin.rollbackBranch(xid);
        assertThat(keeper.branches()).isEmpty();
        assertDenied(() -> keeper.forgetBranch(xid));
        assertThat(recover(xa("worker").getXAResource())).hasSize(1);
    }
}
