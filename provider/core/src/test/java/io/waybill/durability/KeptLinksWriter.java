package io.waybill.durability;

import static org.awaitility.Awaitility.await;

import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import io.waybill.admin.BranchInfo;
import io.waybill.admin.LinkAdmin;
import jakarta.jms.JMSContext;
import jakarta.jms.XASession;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.transaction.xa.XAResource;

/** Adds the records of links and of operators to those of {@link KeptWriter}. The keys that it makes serve nothing else. */
final class KeptLinksWriter extends KeptWriter {
    static final String HQ = "diskReserve=0&name=hq&list.revoked=orders";

    public static void main(String[] arguments) throws Exception {
        new KeptLinksWriter().write(Path.of(arguments[0]));
        System.exit(0);
    }

    @Override
    String settings() {
        return HQ;
    }

    static String peer(String prefix, String name) {
        return prefix.replace(".", "-") + name;
    }

    @Override
    void writeEachKind(String prefix) throws Exception {
        if (prefix.equals("h2.")) {
            admin.links().resetIdentity();
            admin.links().removeList("revoked");
        }
        super.writeEachKind(prefix);
        admin.links().createKey();
        admin.links().setList(prefix + "list", List.of("orders", "invoices"));
        send(prefix + "paused", "paused");
        admin.pauseQueue(prefix + "paused");
        String far = peer(prefix, "far");
        admin.links().setPeer(far, Map.of());
        send("queue://" + far + "/inbox", "waiting");
        writeLink(prefix, peer(prefix, "shop"), far);
        prepare(prefix + "remote", "queue://" + far + "/inbox");
        prepare(prefix + "decided", prefix + "decided");
        admin.commitBranch(admin.branches().stream()
                .map(BranchInfo::xid)
                .filter(xid ->
                        xid.contains(HexFormat.of().formatHex((prefix + "decided").getBytes(StandardCharsets.UTF_8))))
                .findAny()
                .orElseThrow());
    }

    /** A shop sends here, and through here to a peer that is away. It never receives what it is sent. */
    private void writeLink(String prefix, String shop, String far) throws Exception {
        admin.links().setPeer(shop, Map.of());
        WaybillConnectionFactory other = new WaybillConnectionFactory("waybill:mem:" + shop + "?name=" + shop);
        LinkAdmin links = other.admin().links();
        links.setPeer("hq", Map.of("url", url));
        links.setPeer(far, Map.of("via", "hq"));
        JMSContext there = other.createContext();
        there.createProducer().send(there.createQueue("queue://hq/" + prefix + "key"), links.createKey());
        there.createProducer()
                .setProperty(Msmq.AUTH_LEVEL, "ALWAYS")
                .send(there.createQueue("queue://" + far + "/inbox"), "relayed");
        try (JMSContext here = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            here.createProducer()
                    .setProperty(Msmq.JOURNAL, Msmq.DEADLETTER)
                    .send(here.createQueue("queue://" + shop + "/inbox"), "awaited");
            here.commit();
        }
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> admin.links().peers().stream()
                        .filter(peer -> peer.name().equals(shop) || peer.name().equals(far))
                        .allMatch(peer -> peer.outgoing() == (peer.name().equals(far) ? 2 : 0)));
    }

    private void prepare(String name, String queue) throws Exception {
        XASession xa = factory.createXAConnection().createXASession();
        xa.getXAResource().start(new Named(name), XAResource.TMNOFLAGS);
        xa.createProducer(xa.createQueue(queue)).send(xa.createTextMessage("prepared"));
        xa.getXAResource().end(new Named(name), XAResource.TMSUCCESS);
        xa.getXAResource().prepare(new Named(name));
    }
}
