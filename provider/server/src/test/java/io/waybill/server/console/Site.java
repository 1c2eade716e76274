package io.waybill.server.console;

import com.fasterxml.jackson.jr.ob.JSON;
import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.QueueManager;
import io.waybill.server.configuration.ConsoleSettings;
import io.waybill.server.monitoring.Monitoring;
import io.waybill.server.monitoring.Standing;
import io.waybill.server.view.Json;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.XAJMSContext;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** A console on loopback, with a queue manager in memory behind it. */
final class Site implements AutoCloseable {
    static final String USERS =
            "user.ann.password=ann-pw&user.ann.roles=all&user.bob.password=bob-pw&user.bob.roles=shop"
                    + "&role.all.administer=*&role.all.send=*&role.all.receive=*&role.all.create=*&role.shop.administer=orders"
                    + "&queue.orders.kind=any&queue.payments.kind=any";
    private static final HttpClient PLAIN =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    final List<String> printed = new CopyOnWriteArrayList<>();
    final Monitoring monitoring;
    final Console console;
    final WaybillConnectionFactory factory;
    HttpClient client = PLAIN;
    private final String location = "waybill:mem:" + UUID.randomUUID();
    private final Settings settings;
    private QueueManager manager;

    /** Opens the console alone, with settings as they follow a URL. */
    Site(String query) throws IOException {
        settings = WaybillUrl.parse(location + "?listen=0&" + query).settings();
        monitoring = new Monitoring(settings);
        console = Console.open(ConsoleSettings.of(settings), monitoring, printed::add);
        factory = new WaybillConnectionFactory(location + (query.contains(USERS) ? "?user=ann&password=ann-pw" : ""));
    }

    Site start() {
        Settings embedded = settings.without(Setting.CONSOLE).without(Setting.CONSOLE_HOSTS);
        manager = QueueManager.open(WaybillUrl.parse(location).with(embedded));
        monitoring.watch(() -> Standing.of(manager));
        return this;
    }

    QueueManager manager() {
        return manager;
    }

    String url() {
        return console.link().replaceFirst("#.*", "");
    }

    int port() {
        return URI.create(url()).getPort();
    }

    String ticket() {
        return console.link().replaceFirst(".*#login=", "");
    }

    HttpResponse<String> get(String path, String... headers) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(url() + path)), headers);
    }

    HttpResponse<String> post(String call, String body, String... headers) throws IOException, InterruptedException {
        return send(
                HttpRequest.newBuilder(URI.create(url() + "api/" + call))
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(body)),
                headers);
    }

    HttpResponse<String> call(String token, String call, Map<String, ?> arguments)
            throws IOException, InterruptedException {
        return post(call, Json.write(arguments), "Authorization", "Bearer " + token);
    }

    private HttpResponse<String> send(HttpRequest.Builder request, String... headers)
            throws IOException, InterruptedException {
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Logs in by the link, and returns the token. */
    String logIn() throws IOException, InterruptedException {
        return (String) JSON.std
                .mapFrom(call("", "redeem", Map.of("ticket", ticket())).body())
                .get("result");
    }

    String logIn(String user) throws IOException, InterruptedException {
        return (String) JSON.std
                .mapFrom(call("", "log-in", Map.of("user", user, "password", user + "-pw"))
                        .body())
                .get("result");
    }

    void send(String queue, int messages) {
        try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            for (int i = 0; i < messages; i++) {
                context.createProducer().send(context.createQueue(queue), "order " + i);
            }
            context.commit();
        }
    }

    /** Sends a message to an empty queue and rejects it. Returns its id. */
    String kill(String queue, String body, String reason, Map<String, String> properties) throws JMSException {
        try (JMSContext context = factory.createContext(JMSContext.CLIENT_ACKNOWLEDGE);
                JMSConsumer consumer = context.createConsumer(context.createQueue(queue))) {
            Message message = context.createTextMessage(body);
            message.setIntProperty(Msmq.JOURNAL, Msmq.DEADLETTER);
            for (Map.Entry<String, String> property : properties.entrySet()) {
                message.setStringProperty(property.getKey(), property.getValue());
            }
            context.createProducer().send(context.createQueue(queue), message);
            Msmq.reject(consumer.receive(), reason);
            context.acknowledge();
            return message.getJMSMessageID();
        }
    }

    /** Leaves a prepared branch that has sent one message. */
    void prepare(String queue) throws XAException {
        try (XAJMSContext context = factory.createXAContext()) {
            Xid xid = new PlainXid(1, new byte[] {(byte) 0xca, (byte) 0xfe}, new byte[] {1});
            context.getXAResource().start(xid, XAResource.TMNOFLAGS);
            context.createProducer().send(context.createQueue(queue), "in doubt");
            context.getXAResource().end(xid, XAResource.TMSUCCESS);
            context.getXAResource().prepare(xid);
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record PlainXid(int getFormatId, byte[] getGlobalTransactionId, byte[] getBranchQualifier) implements Xid {}

    @Override
    public void close() {
        console.close();
        monitoring.close();
        factory.close();
        if (manager != null) {
            manager.close();
        }
    }
}
