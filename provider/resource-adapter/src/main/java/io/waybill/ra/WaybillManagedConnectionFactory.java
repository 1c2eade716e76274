package io.waybill.ra;

import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.CommException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionFactory;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterAssociation;
import jakarta.resource.spi.UnavailableException;
import jakarta.resource.spi.ValidatingManagedConnectionFactory;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** Makes the connections of a container's pool. */
public class WaybillManagedConnectionFactory extends ConnectionProperties
        implements ManagedConnectionFactory, ResourceAdapterAssociation, ValidatingManagedConnectionFactory {
    private static final long serialVersionUID = 1L;

    private transient @Nullable WaybillResourceAdapter adapter;
    private transient @Nullable PrintWriter logWriter;

    @Override
    public @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter adapter) {
        this.adapter = (WaybillResourceAdapter) adapter;
    }

    final WaybillResourceAdapter adapter() throws ResourceException {
        if (adapter == null) {
            throw new UnavailableException("The container has not given this factory its resource adapter.");
        }
        return adapter;
    }

    final WaybillUrl url() throws ResourceException {
        try {
            return resolve(adapter()::url);
        } catch (IllegalArgumentException bad) {
            throw new InvalidPropertyException(bad.getMessage(), bad);
        }
    }

    @Override
    public Object createConnectionFactory(ConnectionManager manager) {
        return new ContainerConnectionFactory(this, manager);
    }

    @Override
    public Object createConnectionFactory() throws ResourceException {
        throw new NotSupportedException("Outside a container, use io.waybill.WaybillConnectionFactory.");
    }

    @Override
    public ManagedConnection createManagedConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        PooledSession session = new PooledSession(this, Credentials.of(this, subject, request));
        // With no request it is for recovery or to fill the pool, and neither may wait for a server that is down.
        if (request != null) {
            try {
                session.session();
            } catch (JMSSecurityException denied) {
                throw new jakarta.resource.spi.SecurityException(denied.getMessage(), denied);
            } catch (JMSException failure) {
                throw new CommException(failure.getMessage(), failure);
            }
        }
        return session;
    }

    @Override
    @SuppressWarnings("rawtypes")
    public @Nullable ManagedConnection matchManagedConnections(
            Set candidates, @Nullable Subject subject, @Nullable ConnectionRequestInfo request) {
        Credentials wanted = Credentials.of(this, subject, request);
        for (Object candidate : candidates) {
            if (candidate instanceof PooledSession session && session.serves(this, wanted) && !session.isBroken()) {
                return session;
            }
        }
        return null;
    }

    @Override
    @SuppressWarnings("rawtypes")
    public Set<Object> getInvalidConnections(Set candidates) {
        Set<Object> invalid = new HashSet<>();
        for (Object candidate : candidates) {
            if (candidate instanceof PooledSession session && session.isBroken()) {
                invalid.add(session);
            }
        }
        return invalid;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter logWriter) {
        this.logWriter = logWriter;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof WaybillManagedConnectionFactory factory
                && values().equals(factory.values())
                && Objects.equals(adapter, factory.adapter);
    }

    @Override
    public final int hashCode() {
        return values().hashCode();
    }
}
