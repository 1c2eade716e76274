package io.waybill.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import io.waybill.ra.WaybillActivationSpec;
import io.waybill.ra.WaybillManagedConnectionFactory;
import io.waybill.ra.WaybillResourceAdapter;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ManagedConnection;
import java.util.ArrayList;
import java.util.List;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The test plays the container's pool and its transaction manager. */
class ResourceAdapterTest extends GroupFixture {
    private final WaybillResourceAdapter adapter = new WaybillResourceAdapter();
    private final WaybillManagedConnectionFactory managed = new WaybillManagedConnectionFactory();

    @AfterEach
    void stopAdapter() {
        adapter.stop();
    }

    /** Sends in a branch over a connection of its own, and returns the resource that has prepared it. */
    private XAResource prepareSend(Xid xid, String text) throws Exception {
        List<ManagedConnection> pool = new ArrayList<>();
        ConnectionFactory factory = (ConnectionFactory) managed.createConnectionFactory((maker, request) -> {
            pool.add(maker.createManagedConnection(null, request));
            return pool.get(0).getConnection(null, request);
        });
        try (JMSContext jms = factory.createContext()) {
            JMSProducer producer = jms.createProducer();
            XAResource resource = pool.get(0).getXAResource();
            resource.start(xid, XAResource.TMNOFLAGS);
            producer.send(jms.createQueue("orders"), text);
            resource.end(xid, XAResource.TMSUCCESS);
            assertThat(resource.prepare(xid)).isEqualTo(XAResource.XA_OK);
            return resource;
        }
    }

    @Test
    void theAdapterFindsEachLeaderAndCompletesBranchesThatTheLastOnePrepared() throws Exception {
        group.with("electionTimeout=1s").start();
        String leader = group.leader();
        List<String> followers = group.followers();
        // Neither the first leader nor the next is at the head of the list.
        adapter.setUrl(group.url(List.of(followers.get(0), leader, followers.get(1)))
                + "?connectTimeout=60s&reconnectTimeout=60s");
        adapter.start(mock(BootstrapContext.class));
        managed.setResourceAdapter(adapter);
        XAResource working = prepareSend(new Branch(1), "committed by its own connection");
        prepareSend(new Branch(2), "committed by recovery");

        group.crash(leader);
        working.commit(new Branch(1), false);
        handOver(followers.get(1));
        XAResource recovery = adapter.getXAResources(new ActivationSpec[] {new WaybillActivationSpec()})[0];
        Xid[] inDoubt = recovery.recover(XAResource.TMSTARTRSCAN);
        assertThat(inDoubt).hasSize(1);
        recovery.commit(inDoubt[0], false);

        assertThat(drain("orders"))
                .containsExactlyInAnyOrder("committed by its own connection", "committed by recovery");
    }
}
