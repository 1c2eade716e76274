package io.waybill.security.rights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.QueueInfo;
import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.QueueManager;
import io.waybill.network.client.NetworkConnector;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Connector;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.XASession;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A queue manager with users, reached embedded and then over TCP. Each user but {@code root} has one right or two, on
 * the names that begin with {@code open}; nobody else has any on {@code secret}.
 */
@ParameterizedClass
@EnumSource(RightsFixture.Route.class)
abstract class RightsFixture {
    enum Route {
        EMBEDDED,
        TCP
    }

    private static final String SETTINGS = """
            role.all.send=*
            role.all.receive=*
            role.all.create=*
            role.all.administer=*
            role.all.connector=*
            role.send.send=open*
            role.receive.receive=open*
            role.create.create=open*
            role.administer.administer=open*
            role.connector.connector=open*
            role.audit.receive=open;JOURNAL,SYSTEM$;DEADXACT
            role.news.receive=news.*,SUBSCRIPTION$;*
            queue.open.journal=true
            queue.open.acks.kind=any
            queue.secret.kind=any
            queue.open.poison.deadLetterQueue=secret
            list.mixed=open,secret
            list.harmless=open,open.acks
            """;
    private static final Map<String, String> ROLES = Map.of(
            "root", "all",
            "nobody", "",
            "sender", "send",
            "reader", "receive",
            "worker", "send,receive",
            "creator", "send,receive,create",
            "keeper", "administer",
            "bridge", "send,connector",
            "branch", "news",
            "auditor", "audit");

    @Parameter
    Route route;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private String url;
    Admin admin;
    Session root;

    @BeforeEach
    void start() throws JMSException {
        Map<String, String> values = new HashMap<>(Map.of("listen", "127.0.0.1:0"));
        SETTINGS.lines().map(line -> line.split("=", 2)).forEach(pair -> values.put(pair[0], pair[1]));
        ROLES.forEach((user, roles) -> {
            values.put(Setting.USER_PASSWORD.keyOf(user), user + "'s password");
            values.put(Setting.USER_ROLES.keyOf(user), roles);
        });
        String embedded = "waybill:mem:" + UUID.randomUUID();
        QueueManager manager = QueueManager.open(WaybillUrl.parse(embedded).with(Settings.DEFAULTS.with(values)));
        opened.push(manager);
        url = route == Route.EMBEDDED
                ? embedded
                : "waybill://127.0.0.1:" + manager.listeningOn().getPort();
        admin = admin("root");
        root = session("root");
    }

    @AfterEach
    void stop() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    WaybillConnectionFactory anonymous() {
        return closing(new WaybillConnectionFactory(url));
    }

    WaybillConnectionFactory factory(String user) {
        WaybillConnectionFactory factory = anonymous();
        factory.setUser(user);
        factory.setPassword(user + "'s password");
        return factory;
    }

    /** Opens a connection below the JMS client, and so without the checks that the client makes itself. */
    Channel channel(String user) {
        WaybillUrl parsed = WaybillUrl.parse(url);
        Connector connector =
                closing(route == Route.EMBEDDED ? QueueManager.open(parsed) : new NetworkConnector(parsed));
        Channel channel = connector.connect(user, user + "'s password", event -> {});
        opened.push(channel::close);
        return channel;
    }

    Admin admin(String user) throws JMSException {
        return closing(factory(user).admin());
    }

    Session session(String user) throws JMSException {
        return session(user, Session.AUTO_ACKNOWLEDGE);
    }

    Session session(String user, int mode) throws JMSException {
        Connection connection = closing(factory(user).createConnection());
        connection.start();
        return connection.createSession(mode);
    }

    /** Sends a text to a queue, with {@code properties} as names and values in turn, and commits it. */
    static void send(Session session, String queue, Object... properties) throws JMSException {
        send(session, session.createQueue(queue), properties);
    }

    static void send(Session session, Destination destination, Object... properties) throws JMSException {
        Message message = session.createTextMessage("payload");
        for (int i = 0; i < properties.length; i += 2) {
            message.setObjectProperty((String) properties[i], properties[i + 1]);
        }
        session.createProducer(null).send(destination, message);
        if (session.getTransacted() && !(session instanceof XASession)) {
            session.commit();
        }
    }

    static Message receive(Session session, String queue) throws JMSException {
        try (MessageConsumer consumer = session.createConsumer(session.createQueue(queue))) {
            return receive(consumer);
        }
    }

    static Message receive(MessageConsumer consumer) throws JMSException {
        Message message = consumer.receive(30_000);
        assertThat(message).isNotNull();
        return message;
    }

    /** Browses to the first message, which is when a browser must have asked the queue manager. */
    static boolean browse(Session session, String queue) throws JMSException {
        return session.createBrowser(session.createQueue(queue))
                .getEnumeration()
                .hasMoreElements();
    }

    long depth(String queue) throws JMSException {
        return admin.queue(queue).messages();
    }

    List<String> listedFor(String user) throws JMSException {
        return admin(user).listQueues().stream().map(QueueInfo::name).toList();
    }

    static void assertDenied(ThrowingCallable operation) {
        assertThatThrownBy(operation)
                .isInstanceOfSatisfying(
                        JMSSecurityException.class,
                        denied -> assertThat(denied.getErrorCode()).isEqualTo("MQ_ERROR_ACCESS_DENIED"));
    }
}
