package io.waybill;

import io.waybill.error.ErrorCode;
import io.waybill.jms.Domain;
import io.waybill.jms.WaybillConnection;
import io.waybill.jms.context.Contexts;
import io.waybill.jms.destination.WaybillDestination;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.settings.Secrets;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueConnectionFactory;
import jakarta.jms.XATopicConnection;
import jakarta.jms.XATopicConnectionFactory;
import java.io.Serializable;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.TreeMap;
import javax.naming.Reference;
import javax.naming.Referenceable;
import org.jspecify.annotations.Nullable;

/**
 * Waybill's plain, queue, topic and XA connection factory. Its URL says where the queue manager is:
 *
 * <ul>
 *   <li>{@code waybill:file:DIRECTORY}: in this JVM, durable;
 *   <li>{@code waybill:mem:NAME}: in this JVM, for tests;
 *   <li>{@code waybill://HOST:PORT[,HOST:PORT...]}, or {@code waybills://} for TLS: a server.
 * </ul>
 *
 * <p>Settings follow as {@code ?key=value&key=value}. A bad URL or setting throws {@link IllegalArgumentException} at
 * once. An embedded queue manager opens with the first connection, is shared by all factories with its location, and
 * stays open until they are all closed. A factory is safe for several threads.
 */
public final class WaybillConnectionFactory
        implements ConnectionFactory,
                QueueConnectionFactory,
                TopicConnectionFactory,
                XAQueueConnectionFactory,
                XATopicConnectionFactory,
                Referenceable,
                Serializable,
                AutoCloseable {
    private static final long serialVersionUID = 1L;

    private @Nullable String url;
    private final TreeMap<String, String> properties = new TreeMap<>();
    private transient @Nullable Opened opened;

    /** Makes a factory that needs {@link #setUrl}. */
    public WaybillConnectionFactory() {}

    /** Makes a factory for the queue manager at {@code url}. */
    public WaybillConnectionFactory(String url) {
        setUrl(url);
    }

    /** Returns the URL as it was given, with any secret in it. */
    public synchronized @Nullable String getUrl() {
        return url;
    }

    /** Returns a URL that makes an equal factory: it holds every setting, secrets included. */
    public synchronized String toUrl() {
        if (url == null) {
            throw new IllegalStateException("The factory has no URL. Call setUrl.");
        }
        return WaybillUrl.parse(url).with(settings()).withSecrets();
    }

    /** Sets the URL, before the first connection. */
    public synchronized void setUrl(String url) {
        checkUnused();
        WaybillUrl.parse(Objects.requireNonNull(url, "url")).with(Settings.DEFAULTS.with(properties));
        this.url = url;
    }

    /** Gives a setting, before the first connection. It overrides the URL's; null withdraws it. */
    public synchronized void setProperty(String key, @Nullable String value) {
        checkUnused();
        String fullKey = Setting.named(key).spell(key);
        if (value == null) {
            properties.remove(fullKey);
            return;
        }
        Settings given = Settings.DEFAULTS.with(fullKey, value);
        if (url != null) {
            WaybillUrl.parse(url).with(given);
        }
        properties.put(fullKey, value);
    }

    /** Returns the user for connections that name none, or null. */
    public synchronized @Nullable String getUser() {
        String user = settings().get(Setting.USER);
        return user.isEmpty() ? null : user;
    }

    /** Sets the user for connections that name none. */
    public void setUser(@Nullable String user) {
        setProperty(Setting.USER.key(), user);
    }

    /** Sets that user's password, exactly as it is: unlike the setting, it never names a file or a variable. */
    public void setPassword(@Nullable String password) {
        setProperty(Setting.PASSWORD.key(), password == null ? null : Secrets.literal(password));
    }

    private Settings settings() {
        return (url == null ? Settings.DEFAULTS : WaybillUrl.parse(url).settings()).with(properties);
    }

    private void checkUnused() {
        if (opened != null) {
            throw new IllegalStateException("The factory is in use. Close it before changing it, or make another.");
        }
    }

    private synchronized Opened opened() throws JMSException {
        if (opened == null) {
            if (url == null) {
                throw new JMSException("The factory has no URL. Call setUrl.", ErrorCode.BAD_SETTING.name());
            }
            opened = Opened.at(url, properties);
        }
        return opened;
    }

    /** Opens a connection for administration, as the factory's user. */
    public Admin admin() throws JMSException {
        return opened().admin();
    }

    /**
     * Returns where the embedded queue manager accepts remote clients, with the port that it took if {@code listen}
     * said 0. This opens it, as a first connection does.
     *
     * @return null if it does not listen, or the URL is a server's
     */
    public @Nullable InetSocketAddress listeningOn() throws JMSException {
        return opened().listeningOn();
    }

    private WaybillConnection connect(@Nullable String user, @Nullable String password, Domain domain)
            throws JMSException {
        return opened().connect(user, password, domain);
    }

    @Override
    public Connection createConnection() throws JMSException {
        return connect(null, null, Domain.ANY);
    }

    @Override
    public Connection createConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connect(user, password, Domain.ANY);
    }

    @Override
    public QueueConnection createQueueConnection() throws JMSException {
        return connect(null, null, Domain.QUEUES);
    }

    @Override
    public QueueConnection createQueueConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connect(user, password, Domain.QUEUES);
    }

    @Override
    public TopicConnection createTopicConnection() throws JMSException {
        return connect(null, null, Domain.TOPICS);
    }

    @Override
    public TopicConnection createTopicConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connect(user, password, Domain.TOPICS);
    }

    @Override
    public XAConnection createXAConnection() throws JMSException {
        return connect(null, null, Domain.ANY);
    }

    @Override
    public XAConnection createXAConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connect(user, password, Domain.ANY);
    }

    @Override
    public XAQueueConnection createXAQueueConnection() throws JMSException {
        return connect(null, null, Domain.QUEUES);
    }

    @Override
    public XAQueueConnection createXAQueueConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connect(user, password, Domain.QUEUES);
    }

    @Override
    public XATopicConnection createXATopicConnection() throws JMSException {
        return connect(null, null, Domain.TOPICS);
    }

    @Override
    public XATopicConnection createXATopicConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connect(user, password, Domain.TOPICS);
    }

    private WaybillConnection connectUnchecked(@Nullable String user, @Nullable String password) {
        try {
            return connect(user, password, Domain.ANY);
        } catch (JMSException refused) {
            throw JmsErrors.unchecked(refused);
        }
    }

    @Override
    public JMSContext createContext() {
        return createContext(null, null, JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public JMSContext createContext(int sessionMode) {
        return createContext(null, null, sessionMode);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password) {
        return createContext(user, password, JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password, int sessionMode) {
        return Contexts.open(connectUnchecked(user, password), sessionMode);
    }

    @Override
    public XAJMSContext createXAContext() {
        return createXAContext(null, null);
    }

    @Override
    public XAJMSContext createXAContext(@Nullable String user, @Nullable String password) {
        return Contexts.openXa(connectUnchecked(user, password));
    }

    /**
     * Closes the factory's connections, and gives up its share of an embedded queue manager. The factory can be used
     * again afterwards.
     */
    @Override
    public void close() {
        Opened closing;
        synchronized (this) {
            closing = opened;
        }
        if (closing != null) {
            closing.close();
            synchronized (this) {
                opened = closing.equals(opened) ? null : opened;
            }
        }
    }

    /** Returns the form in which a naming service stores this factory. It holds any secrets, but does not print them. */
    @Override
    public synchronized Reference getReference() {
        Reference reference = new Reference(getClass().getName(), WaybillDestination.OBJECT_FACTORY, null);
        reference.add(new UnprintedAddress("url", url));
        properties.forEach((key, value) -> reference.add(new UnprintedAddress(key, value)));
        return reference;
    }

    /** Returns the URL and the settings, without secrets. */
    @Override
    public synchronized String toString() {
        return "WaybillConnectionFactory["
                + (url == null ? "no URL" : WaybillUrl.parse(url).with(settings())) + "]";
    }
}
