package io.waybill.network;

import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.UUID;

/** A real queue manager in this JVM, which its clients reach through a proxy. */
final class Site implements AutoCloseable {
    final Proxy proxy;

    private final Rig rig;
    private final WaybillUrl url;
    private QueueManager manager;

    Site(Rig rig, String location) throws IOException {
        this.rig = rig;
        url = WaybillUrl.parse(location + "?listen=0");
        manager = QueueManager.open(url);
        proxy = new Proxy(port());
        rig.keep(this);
    }

    static Site inMemory(Rig rig) throws IOException {
        return new Site(rig, "waybill:mem:" + UUID.randomUUID());
    }

    /** Returns the text of each message in a queue, in order. */
    static List<String> texts(WaybillConnectionFactory factory, String queue) throws JMSException {
        try (JMSContext context = factory.createContext()) {
            List<String> texts = new ArrayList<>();
            for (Enumeration<?> all =
                            context.createBrowser(context.createQueue(queue)).getEnumeration();
                    all.hasMoreElements(); ) {
                texts.add(((Message) all.nextElement()).getBody(String.class));
            }
            return texts;
        }
    }

    WaybillConnectionFactory factory(String settings) {
        return rig.keep(new WaybillConnectionFactory(proxy.url() + "?" + settings));
    }

    Connection connect(String settings) throws JMSException {
        return rig.keep(factory(settings).createConnection());
    }

    int port() {
        return manager.listeningOn().getPort();
    }

    void crashAndRestart() {
        manager.crash();
        manager = QueueManager.open(url);
        proxy.pointAt(port());
    }

    @Override
    public void close() throws IOException {
        proxy.close();
        manager.close();
    }
}
