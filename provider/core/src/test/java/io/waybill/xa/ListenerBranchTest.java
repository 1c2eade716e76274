package io.waybill.xa;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A listener that starts a branch for the message it has been given, as an application server's does. */
class ListenerBranchTest {
    @Test
    void aBranchStartedAfterAReconnectionTookItsMessageBackCannotCommit(@TempDir Path directory) throws Exception {
        BlockingQueue<Integer> outcomes = new LinkedBlockingQueue<>();
        try (Rig rig = new Rig(Rig.Transport.TCP, directory);
                XAConnection connection = rig.factory().createXAConnection()) {
            rig.send("in", "request");
            XASession session = connection.createXASession();
            Runnable[] beforeStart = {rig::crashAndRestart};
            session.createConsumer(session.createQueue("in")).setMessageListener(message -> {
                beforeStart[0].run();
                beforeStart[0] = () -> {};
                outcomes.add(commit(session.getXAResource(), XaResourceTest.xid(outcomes.size())));
            });
            connection.start();

            assertThat(outcomes.take()).isEqualTo(XAException.XA_RBROLLBACK);
            assertThat(outcomes.take()).isEqualTo(XAResource.XA_OK);
            assertThat(rig.depth("in")).isZero();
        }
    }

    private static int commit(XAResource resource, Xid xid) {
        try {
            resource.start(xid, XAResource.TMNOFLAGS);
            resource.end(xid, XAResource.TMSUCCESS);
            resource.commit(xid, true);
            return XAResource.XA_OK;
        } catch (XAException refused) {
            return refused.errorCode;
        }
    }
}
