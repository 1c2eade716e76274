package io.waybill.narayana;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.admin.BranchInfo;
import io.waybill.xa.Rig;
import jakarta.jms.JMSException;
import jakarta.transaction.HeuristicMixedException;
import jakarta.transaction.RollbackException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** An operator decides a branch between Narayana's prepare and its commit. */
@ParameterizedClass
@EnumSource(Rig.Transport.class)
class HeuristicOutcomeTest extends NarayanaFixture {
    private void sendAndCommitWhileAnOperator(boolean commits) throws Exception {
        transactions.begin();
        send("reply");
        transactions.getTransaction().enlistResource(new Participant() {
            @Override
            void whenPreparing() {
                try (Admin admin = rig.factory().admin()) {
                    String xid = admin.branches().get(0).xid();
                    if (commits) {
                        admin.commitBranch(xid);
                    } else {
                        admin.rollbackBranch(xid);
                    }
                } catch (JMSException failed) {
                    throw new AssertionError(failed);
                }
            }
        });
        transactions.commit();
    }

    @Test
    void aDecisionThatAgreesIsACommitWhoseRecordNarayanaLeaves() throws Exception {
        sendAndCommitWhileAnOperator(true);

        assertThat(rig.drain("out")).containsExactly("reply");
        try (Admin admin = rig.factory().admin()) {
            assertThat(admin.branches())
                    .map(BranchInfo::state)
                    .containsExactly(BranchInfo.State.HEURISTICALLY_COMMITTED);
        }
    }

    @Test
    void aDecisionThatDisagreesIsNotReportedAsACommit() {
        assertThatThrownBy(() -> sendAndCommitWhileAnOperator(false))
                .isInstanceOfAny(HeuristicMixedException.class, RollbackException.class);

        assertThat(rig.drain("out")).isEmpty();
    }
}
