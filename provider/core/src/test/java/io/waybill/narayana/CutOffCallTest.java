package io.waybill.narayana;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.network.Proxy;
import io.waybill.protocol.Request;
import io.waybill.xa.Rig;
import jakarta.transaction.RollbackException;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Whichever frame of a commit the network loses, Narayana's report is true and no outcome is heuristic. */
@ParameterizedClass
@EnumSource(value = Rig.Transport.class, names = "TCP")
class CutOffCallTest extends NarayanaFixture {
    private Proxy proxy;

    @BeforeEach
    void forwardARequestThroughAProxy() throws Exception {
        proxy = new Proxy(rig.port());
        factory.close();
        factory = new NarayanaConnectionFactory(proxy.url());
        rig.send("in", "request");
        transactions.begin();
        send(receive().getBody(String.class));
    }

    @AfterEach
    void closeProxy() throws IOException {
        proxy.close();
    }

    @Test
    void aLostReplyToAOnePhaseCommitIsRecognised() throws Exception {
        proxy.loseReply(Request.XaCommit.class::isInstance);
        assertCommits();
    }

    @Test
    void aLostOnePhaseCommitRollsBack() throws Exception {
        proxy.loseRequest(Request.XaCommit.class::isInstance);
        assertRollsBack();
    }

    @Test
    void aLostEndRollsBack() throws Exception {
        proxy.loseRequest(Request.XaEnd.class::isInstance);
        assertRollsBack();
    }

    @Test
    void aLostPrepareRollsBack() throws Exception {
        needTwoPhases();
        proxy.loseRequest(Request.XaPrepare.class::isInstance);
        assertRollsBack();
    }

    @Test
    void aLostReplyToAPrepareIsRecognised() throws Exception {
        needTwoPhases();
        proxy.loseReply(Request.XaPrepare.class::isInstance);
        assertCommits();
    }

    @Test
    void aLostSecondPhaseIsRepeated() throws Exception {
        needTwoPhases();
        proxy.loseRequest(Request.XaCommit.class::isInstance);
        assertCommits();
    }

    @Test
    void aLostReplyToTheSecondPhaseIsRecognised() throws Exception {
        needTwoPhases();
        proxy.loseReply(Request.XaCommit.class::isInstance);
        assertCommits();
    }

    @Test
    void closingTheFactoryDoesNotWaitForAServerThatIsAway() throws Exception {
        transactions.rollback();
        factory.close();
        factory = new NarayanaConnectionFactory(rig.url("reconnectTimeout=1h"));
        transactions.begin();
        send("reply");
        rig.crash();

        factory.close();

        rig.start();
        assertThatThrownBy(transactions::commit).isInstanceOf(RollbackException.class);
        assertThat(rig.drain("out")).isEmpty();
    }

    private void needTwoPhases() throws Exception {
        transactions.getTransaction().enlistResource(new Participant());
    }

    private void assertCommits() throws Exception {
        transactions.commit();

        assertThat(proxy.losses()).isOne();
        assertThat(rig.drain("out")).containsExactly("request");
        assertThat(rig.depth("in")).isZero();
    }

    private void assertRollsBack() {
        assertThatThrownBy(transactions::commit).isInstanceOf(RollbackException.class);

        assertThat(proxy.losses()).isOne();
        assertThat(rig.drain("out")).isEmpty();
        assertThat(rig.drain("in")).containsExactly("request");
    }
}
