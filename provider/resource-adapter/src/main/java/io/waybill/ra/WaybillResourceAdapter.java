package io.waybill.ra;

import io.waybill.error.Refusal;
import io.waybill.managed.NamedResource;
import io.waybill.settings.WaybillUrl;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.UnavailableException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** The adapter. It keeps an embedded queue manager open from its start to its stop, and never waits for a server. */
public final class WaybillResourceAdapter extends ConnectionProperties implements ResourceAdapter {
    private static final long serialVersionUID = 1L;
    static final System.Logger LOG = System.getLogger("io.waybill.ra");
    private static final Set<Running> STARTED_WITH_URL = ConcurrentHashMap.newKeySet();

    private transient volatile @Nullable Running running;

    /** What exists between the start and the stop. */
    private final class Running {
        final BootstrapContext container;
        final Connections connections = new Connections();
        final Map<List<Object>, Activation> activations = new ConcurrentHashMap<>();

        Running(BootstrapContext container) {
            this.container = container;
        }

        WaybillUrl url() {
            return WaybillResourceAdapter.this.url();
        }
    }

    @Override
    public void start(BootstrapContext container) throws ResourceAdapterInternalException {
        Running started = new Running(container);
        if (hasUrl()) {
            try {
                started.connections.keepEmbeddedOpen(url());
            } catch (IllegalArgumentException | Refusal bad) {
                throw new ResourceAdapterInternalException("Waybill's adapter cannot start. " + bad.getMessage(), bad);
            }
            STARTED_WITH_URL.add(started);
        }
        running = started;
    }

    @Override
    public void stop() {
        Running stopping = running;
        running = null;
        if (stopping != null) {
            STARTED_WITH_URL.remove(stopping);
            stopping.activations.values().forEach(Activation::stop);
            stopping.connections.close();
        }
    }

    WaybillUrl url() {
        return resolve(WaybillResourceAdapter::urlOfTheConfiguredAdapter);
    }

    /** WildFly serves each factory that an application defines with a new adapter, which it does not configure. */
    private static WaybillUrl urlOfTheConfiguredAdapter() {
        List<Running> configured = List.copyOf(STARTED_WITH_URL);
        if (configured.size() != 1) {
            throw new IllegalArgumentException("Set the property 'url' of Waybill's resource adapter, or of the"
                    + " connection factory or the bean, to a URL such as waybill://localhost:7801.");
        }
        return configured.get(0).url();
    }

    private Running running() throws ResourceException {
        Running now = running;
        if (now == null) {
            throw new UnavailableException("Waybill's resource adapter is not running.");
        }
        return now;
    }

    Connections connections() throws ResourceException {
        return running().connections;
    }

    /** Returns the {@link Status} of the calling thread's transaction. */
    int transactionStatus() {
        Running now = running;
        TransactionSynchronizationRegistry registry =
                now == null ? null : now.container.getTransactionSynchronizationRegistry();
        return registry == null ? Status.STATUS_NO_TRANSACTION : registry.getTransactionStatus();
    }

    @Override
    public void endpointActivation(MessageEndpointFactory endpoints, ActivationSpec spec) throws ResourceException {
        if (!(spec instanceof WaybillActivationSpec own)) {
            throw new NotSupportedException("A " + spec.getClass().getName() + " is not Waybill's activation spec.");
        }
        Running now = running();
        own.setResourceAdapter(this);
        Activation activation = new Activation(own, endpoints, now.connections, now.container.getWorkManager());
        now.activations.put(List.of(endpoints, spec), activation);
        activation.start();
    }

    @Override
    public void endpointDeactivation(MessageEndpointFactory endpoints, ActivationSpec spec) {
        Running now = running;
        Activation activation = now == null ? null : now.activations.remove(List.of(endpoints, spec));
        if (activation != null) {
            activation.stop();
        }
    }

    /** Returns a resource for each queue manager and user. None connects until it is used, or needs closing. */
    @Override
    public XAResource[] getXAResources(ActivationSpec[] specs) throws ResourceException {
        Map<String, XAResource> resources = new LinkedHashMap<>();
        for (ActivationSpec spec : specs) {
            if (spec instanceof WaybillActivationSpec own) {
                own.setResourceAdapter(this);
                NamedResource resource = connections().recovery(own.url());
                resources.put(resource.getJndiName(), JBossResource.ifUnderstood(resource));
            }
        }
        return resources.values().toArray(XAResource[]::new);
    }

    /** Containers demand that this be declared. Two adapters are never interchangeable, since each has its own life. */
    @Override
    @SuppressWarnings("RedundantOverride")
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
