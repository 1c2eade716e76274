package io.waybill.ra;

import io.waybill.WaybillConnectionFactory;
import io.waybill.jms.WaybillConnection;
import io.waybill.managed.PooledFactories;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A connection of the client's, which closes when its last holder lets go. */
final class PhysicalConnection {
    private final String key;
    private final boolean shareable;
    private final WaybillConnectionFactory factory;
    private final WaybillConnection connection;
    private final Consumer<PhysicalConnection> onClose;
    private final List<ExceptionListener> listeners = new CopyOnWriteArrayList<>();
    private final AtomicInteger holders = new AtomicInteger(1);

    PhysicalConnection(WaybillUrl url, Consumer<PhysicalConnection> onClose) throws JMSException {
        this.onClose = onClose;
        key = url.withSecrets();
        shareable = !url.settings().get(Setting.CLIENT_ID).isEmpty();
        factory = PooledFactories.of(url);
        try {
            connection = (WaybillConnection) factory.createXAConnection();
            connection.setExceptionListener(cause -> listeners.forEach(listener -> listener.onException(cause)));
        } catch (JMSException | RuntimeException failure) {
            factory.close();
            throw failure;
        }
    }

    WaybillConnection connection() {
        return connection;
    }

    /** Adds a holder, if this is a working connection with exactly that URL. */
    boolean share(WaybillUrl url) {
        return key.equals(url.withSecrets())
                && !connection.isLost()
                && holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    void listen(ExceptionListener listener) {
        listeners.add(listener);
    }

    /** Stops delivery, unless others may be relying on it. */
    void stop() throws JMSException {
        if (!shareable) {
            connection.stop();
        }
    }

    /** Ends every wait for the server, unless others are using the connection. */
    void cut() {
        if (holders.get() <= 1) {
            connection.cut();
        }
    }

    /** Lets go, and closes what the holder has opened. */
    void release(ExceptionListener listener, List<? extends AutoCloseable> parts) {
        listeners.remove(listener);
        if (!holders.compareAndSet(1, 0)) {
            parts.forEach(PhysicalConnection::closeQuietly);
            if (holders.decrementAndGet() > 0) {
                return;
            }
        }
        close();
    }

    void close() {
        onClose.accept(this);
        closeQuietly(factory);
    }

    private static void closeQuietly(AutoCloseable part) {
        try {
            part.close();
        } catch (Exception failure) {
            WaybillResourceAdapter.LOG.log(System.Logger.Level.DEBUG, "A connection closed badly.", failure);
        }
    }
}
