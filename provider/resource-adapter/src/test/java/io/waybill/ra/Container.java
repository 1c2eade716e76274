package io.waybill.ra;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import io.waybill.xa.Rig;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionFactory;
import jakarta.resource.spi.UnavailableException;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkManager;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionManager;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import javax.transaction.xa.XAResource;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

/** The least of an application server, around the real Narayana: four threads, beans, and connections with no pool. */
abstract class Container {
    static final int THREADS = 4;

    static {
        System.setProperty("ObjectStoreEnvironmentBean.objectStoreDir", "target/narayana/" + UUID.randomUUID());
        System.setProperty("com.arjuna.ats.arjuna.objectstore.objectStoreDir", "target/narayana/" + UUID.randomUUID());
        System.setProperty("CoordinatorEnvironmentBean.transactionStatusManagerEnable", "false");
        System.setProperty(
                "CoreEnvironmentBean.processImplementationClassName",
                "com.arjuna.ats.internal.arjuna.utils.UuidProcessId");
    }

    final TransactionManager transactions = com.arjuna.ats.jta.TransactionManager.transactionManager();
    final WaybillResourceAdapter adapter = new WaybillResourceAdapter();
    final WaybillManagedConnectionFactory managed = new WaybillManagedConnectionFactory();
    final List<ManagedConnection> allocated = new CopyOnWriteArrayList<>();
    final ConnectionFactory factory = (ConnectionFactory) managed.createConnectionFactory(this::allocate);
    final BootstrapContext context = mock(BootstrapContext.class);
    private final ExecutorService threads =
            Executors.newFixedThreadPool(THREADS, work -> new Thread(work, "container"));

    @Parameter
    Rig.Transport transport;

    Rig rig;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        rig = new Rig(transport, directory);
        WorkManager workManager = mock(WorkManager.class);
        doAnswer(call -> threads.submit(call.<Work>getArgument(0)))
                .when(workManager)
                .scheduleWork(any());
        when(context.getWorkManager()).thenReturn(workManager);
        when(context.getTransactionSynchronizationRegistry()).thenReturn(new TransactionSynchronizationRegistryImple());
        adapter.setUrl(rig.url());
        adapter.start(context);
        managed.setResourceAdapter(adapter);
    }

    @AfterEach
    void stop() throws Exception {
        if (transactions.getTransaction() != null) {
            transactions.rollback();
        }
        adapter.stop();
        threads.shutdown();
        rig.close();
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60));
    }

    private Object allocate(ManagedConnectionFactory maker, ConnectionRequestInfo request) throws ResourceException {
        ManagedConnection connection = maker.createManagedConnection(null, request);
        allocated.add(connection);
        XAResource resource = connection.getXAResource();
        try {
            if (transactions.getTransaction() != null
                    && !transactions.getTransaction().enlistResource(resource)) {
                throw new ResourceException("The connection could not be enlisted.");
            }
        } catch (RollbackException | jakarta.transaction.SystemException | IllegalStateException refused) {
            throw new ResourceException(refused);
        }
        return connection.getConnection(null, request);
    }

    void send(String queue, String text) {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue(queue), text);
        }
    }

    /** Makes a spec from {@code key=value} pairs, as a container does from a bean's annotation. */
    static WaybillActivationSpec spec(String... properties) throws Exception {
        WaybillActivationSpec spec = new WaybillActivationSpec();
        for (String property : properties) {
            String[] pair = property.split("=", 2);
            String setter = "set" + Character.toUpperCase(pair[0].charAt(0)) + pair[0].substring(1);
            WaybillActivationSpec.class.getMethod(setter, String.class).invoke(spec, pair[1]);
        }
        return spec;
    }

    interface Body {
        void onMessage(Message message) throws Exception;
    }

    Deployed deploy(Body body, String... properties) throws Exception {
        return new Deployed(body, spec(properties)).activate();
    }

    /** A bean with container-managed transactions. */
    final class Deployed implements MessageEndpointFactory {
        final WaybillActivationSpec spec;
        final AtomicInteger enlistmentsToSkip = new AtomicInteger();
        final AtomicInteger endpointsToRefuse = new AtomicInteger();
        final AtomicInteger endpoints = new AtomicInteger();
        final AtomicInteger completed = new AtomicInteger();
        IntSupplier timeoutSeconds = () -> 0;
        private final Body body;

        Deployed(Body body, WaybillActivationSpec spec) {
            this.body = body;
            this.spec = spec;
        }

        Deployed activate() throws ResourceException {
            adapter.endpointActivation(this, spec);
            return this;
        }

        @Override
        public MessageEndpoint createEndpoint(XAResource resource) throws UnavailableException {
            if (endpointsToRefuse.getAndDecrement() > 0) {
                throw new UnavailableException("Not yet.");
            }
            endpoints.incrementAndGet();
            return new Instance(resource);
        }

        @Override
        public MessageEndpoint createEndpoint(XAResource resource, long timeout) throws UnavailableException {
            return createEndpoint(resource);
        }

        @Override
        public boolean isDeliveryTransacted(Method method) {
            return true;
        }

        @Override
        public String getActivationName() {
            return "bean";
        }

        @Override
        public Class<?> getEndpointClass() {
            return Instance.class;
        }

        private final class Instance implements MessageEndpoint, MessageListener {
            private final XAResource resource;
            private boolean failed;

            Instance(XAResource resource) {
                this.resource = resource;
            }

            @Override
            public void beforeDelivery(Method method) throws ResourceException {
                try {
                    failed = false;
                    transactions.setTransactionTimeout(timeoutSeconds.getAsInt());
                    transactions.begin();
                    if (enlistmentsToSkip.getAndDecrement() <= 0) {
                        transactions.getTransaction().enlistResource(resource);
                    }
                } catch (Exception refused) {
                    throw new ResourceException(refused);
                }
            }

            @Override
            public void onMessage(Message message) {
                try {
                    body.onMessage(message);
                } catch (Exception thrown) {
                    failed = true;
                    throw new IllegalStateException(thrown);
                }
            }

            @Override
            public void afterDelivery() throws ResourceException {
                try {
                    if (failed || transactions.getStatus() != Status.STATUS_ACTIVE) {
                        transactions.rollback();
                    } else {
                        transactions.commit();
                    }
                } catch (Exception refused) {
                    throw new ResourceException(refused);
                } finally {
                    completed.incrementAndGet();
                }
            }

            @Override
            public void release() {
                endpoints.decrementAndGet();
            }
        }
    }
}
