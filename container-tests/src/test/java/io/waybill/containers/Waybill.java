package io.waybill.containers;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.QueueInfo;
import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.QueueManager;
import io.waybill.network.Proxy;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.XAConnection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** A Waybill server with two users. Containers reach it through a proxy, which sees each request. */
final class Waybill implements AutoCloseable {
    final Proxy proxy = new Proxy(0);
    private final WaybillUrl url;
    private QueueManager manager;
    private WaybillConnectionFactory factory;

    Waybill(Path directory) throws IOException {
        url = WaybillUrl.parse("waybill:file:" + directory + "?listen=127.0.0.1:0&diskReserve=0"
                + "&user=shop&password=shop-secret&user.shop.password=shop-secret&user.auditor.password=audit-secret"
                + "&queue.in.maxDeliveries=3&queue.in.immediateDeliveries=1&queue.in.backoff=200ms"
                + "&queue.in.deadLetterQueue=in.dead&queue.in.dead.kind=any&queue.sent.dead.kind=any"
                + "&queue.orders.maxDeliveries=3&queue.orders.dead.kind=any");
        start();
    }

    void start() {
        manager = QueueManager.open(url);
        factory = new WaybillConnectionFactory(url.withSecrets());
        proxy.pointAt(manager.listeningOn().getPort());
        proxy.reopen();
    }

    void crash() {
        proxy.shut();
        manager.crash();
        factory.close();
    }

    void send(String queue, String... texts) {
        try (JMSContext jms = factory.createContext()) {
            for (String text : texts) {
                jms.createProducer().send(jms.createQueue(queue), text);
            }
        }
    }

    Message next(String queue) {
        try (JMSContext jms = factory.createContext()) {
            Message message = jms.createConsumer(jms.createQueue(queue)).receive(60_000);
            assertThat(message).as("a message in " + queue).isNotNull();
            return message;
        }
    }

    /** Waits for {@code count} messages, and returns their texts with those of any more that are there. */
    List<String> take(String queue, int count) throws JMSException {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count || info(queue).map(QueueInfo::messages).orElse(0L) > 0) {
            texts.add(next(queue).getBody(String.class));
        }
        return texts;
    }

    List<QueueInfo> queues() throws JMSException {
        try (Admin admin = factory.admin()) {
            return admin.listQueues();
        }
    }

    Optional<QueueInfo> info(String queue) throws JMSException {
        return queues().stream().filter(info -> info.name().equals(queue)).findAny();
    }

    Xid[] inDoubt() throws JMSException, XAException {
        try (XAConnection connection = factory.createXAConnection()) {
            return connection.createXASession().getXAResource().recover(XAResource.TMSTARTRSCAN);
        }
    }

    @Override
    public void close() throws IOException {
        proxy.close();
        factory.close();
        manager.close();
    }
}
