package io.waybill;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.jms.ClientOptions;
import io.waybill.jms.Domain;
import io.waybill.jms.WaybillAdmin;
import io.waybill.jms.WaybillConnection;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.manager.QueueManager;
import io.waybill.network.client.NetworkConnector;
import io.waybill.protocol.Connector;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a factory holds while it is in use: its way to the queue manager, and the connections made through it. */
final class Opened {
    private final WaybillUrl url;
    private final ClientOptions options;
    private final @Nullable String defaultUser;
    private final String defaultPassword;
    private final Set<AutoCloseable> connections = ConcurrentHashMap.newKeySet();
    private @Nullable Connector connector;
    private boolean closed;

    private Opened(WaybillUrl url) {
        this.url = url;
        options = ClientOptions.of(url);
        String user = url.settings().get(Setting.USER);
        defaultUser = user.isEmpty() ? null : user;
        defaultPassword = url.settings().get(Setting.PASSWORD);
    }

    static Opened at(String url, Map<String, String> properties) throws JMSException {
        try {
            Opened opened = new Opened(WaybillUrl.parse(url).with(Settings.DEFAULTS.with(properties)));
            opened.connector();
            return opened;
        } catch (IllegalArgumentException bad) {
            throw badSetting(bad);
        }
    }

    private static JMSException badSetting(IllegalArgumentException bad) {
        return JmsErrors.translate(new Refusal(ErrorCode.BAD_SETTING, String.valueOf(bad.getMessage()), bad));
    }

    /** Returns the connector. An embedded queue manager that has stopped is opened again, and so recovers. */
    private synchronized Connector connector() throws JMSException {
        if (closed) {
            throw JmsErrors.translate(new Refusal(ErrorCode.ILLEGAL_STATE, "The factory is being closed."));
        }
        if (connector instanceof QueueManager manager && !manager.isRunning()) {
            manager.close();
            connector = null;
        }
        try {
            if (connector == null) {
                connector = url.scheme().isEmbedded() ? QueueManager.open(url) : new NetworkConnector(url);
            }
            return connector;
        } catch (Refusal refusal) {
            throw JmsErrors.translate(refusal);
        } catch (IllegalArgumentException bad) {
            throw badSetting(bad);
        }
    }

    WaybillConnection connect(@Nullable String user, @Nullable String password, Domain domain) throws JMSException {
        // Some containers pass empty strings for no credentials.
        boolean given = user != null && !user.isEmpty();
        WaybillConnection connection = new WaybillConnection(
                connector(),
                given ? user : defaultUser,
                given ? password : defaultPassword,
                options,
                domain,
                connections::remove);
        connections.add(connection);
        return connection;
    }

    Admin admin() throws JMSException {
        Admin admin = new WaybillAdmin(connector(), defaultUser, defaultPassword, options, connections::remove);
        connections.add(admin);
        return admin;
    }

    @Nullable
    InetSocketAddress listeningOn() throws JMSException {
        return connector() instanceof QueueManager manager ? manager.listeningOn() : null;
    }

    void close() {
        try {
            // All are asked first, so that a refusal leaves all open.
            for (AutoCloseable connection : connections) {
                if (connection instanceof WaybillConnection withListeners) {
                    withListeners.checkMayClose();
                }
            }
            for (AutoCloseable connection : connections) {
                connection.close();
            }
        } catch (Exception fromItsOwnListener) {
            throw new IllegalStateRuntimeException(
                    "A listener cannot close the factory of its own connection.",
                    ErrorCode.ILLEGAL_STATE.name(),
                    fromItsOwnListener);
        }
        synchronized (this) {
            closed = true;
            if (connector != null) {
                connector.close();
                connector = null;
            }
        }
    }
}
