package io.waybill.benchmarks.provider;

import io.waybill.benchmarks.provider.Setup.Need;
import io.waybill.benchmarks.workload.Job;
import java.util.List;
import java.util.Set;
import javax.naming.Context;
import javax.naming.NamingException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.core.config.BridgeConfiguration;
import org.apache.activemq.artemis.core.config.ClusterConnectionConfiguration;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.ha.ReplicaPolicyConfiguration;
import org.apache.activemq.artemis.core.config.ha.ReplicatedPolicyConfiguration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.config.impl.SecurityConfiguration;
import org.apache.activemq.artemis.core.io.aio.AIOSequentialFileFactory;
import org.apache.activemq.artemis.core.security.Role;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.spi.core.security.ActiveMQJAASSecurityManager;
import org.apache.activemq.artemis.spi.core.security.jaas.InVMLoginModule;

/** Apache Artemis on its AIO journal. docs/performance.md lists these settings. */
final class Artemis extends Product {
    private static final int BUFFER_TIMEOUT_NS = 20_000;
    private static final int POOLED_JOURNAL_FILES = 10;
    private static final int BRIDGED_QUEUES = 4;

    static Product product() {
        return new Artemis();
    }

    @Override
    public void start(Setup setup) throws Exception {
        SecurityConfiguration users = new SecurityConfiguration();
        users.addUser(Job.USER, Job.PASSWORD);
        users.addRole(Job.USER, "all");
        ActiveMQServer server = ActiveMQServers.newActiveMQServer(
                configuration(setup), null, new ActiveMQJAASSecurityManager(InVMLoginModule.class.getName(), users));
        server.start();
        while (setup.isReplicated() && !server.isReplicaSync()) {
            Thread.sleep(Setup.POLL_MS);
        }
        if (setup.isReplicated() && setup.member() > 0) {
            return;
        }
        if (!server.isActive()) {
            throw new IllegalStateException("Artemis did not start");
        }
        if (!(server.getStorageManager().getJournalSequentialFileFactory() instanceof AIOSequentialFileFactory)) {
            throw new IllegalStateException(
                    "Artemis fell back to its slower NIO journal. AIO needs Linux on x86-64, libaio"
                            + " (Debian's libaio1) and a file system with direct I/O");
        }
    }

    private static Configuration configuration(Setup setup) throws Exception {
        Configuration configuration = new ConfigurationImpl()
                .setJournalType(JournalType.ASYNCIO)
                .setJournalBufferTimeout_AIO(BUFFER_TIMEOUT_NS)
                .setJournalPoolFiles(POOLED_JOURNAL_FILES)
                .setJMXManagementEnabled(false)
                .setMaxDiskUsage(-1)
                .setSecurityEnabled(setup.need() == Need.USERS)
                .putSecurityRoles(
                        "#",
                        Set.of(new Role("all", true, true, true, true, true, true, true, true, true, true, true, true)))
                .addAddressSetting(
                        "#", new AddressSettings().setAutoDeleteQueues(false).setAutoDeleteAddresses(false))
                .addAcceptorConfiguration("clients", url(setup) + (setup.need() == Need.TLS ? tls("key", setup) : ""));
        configuration.setBrokerInstance(setup.data().toFile());
        if (setup.need() == Need.FORWARDING) {
            return bridged(configuration, setup);
        }
        return setup.isReplicated() ? paired(configuration, setup) : configuration;
    }

    /** A core bridge for each queue, with duplicate detection and no limit on what it has in flight. */
    private static Configuration bridged(Configuration configuration, Setup setup) throws Exception {
        configuration.addConnectorConfiguration("far", "tcp://" + setup.address(0));
        for (int slot = 0; slot < BRIDGED_QUEUES; slot++) {
            String queue = "flow-" + slot;
            configuration.addQueueConfiguration(QueueConfiguration.of(queue).setRoutingType(RoutingType.ANYCAST));
            if (setup.member() > 0) {
                configuration
                        .getBridgeConfigurations()
                        .add(new BridgeConfiguration()
                                .setName(queue)
                                .setQueueName(queue)
                                .setForwardingAddress(queue)
                                .setStaticConnectors(List.of("far"))
                                .setUseDuplicateDetection(true)
                                .setProducerWindowSize(-1)
                                .setRetryInterval(Setup.POLL_MS));
            }
        }
        return configuration;
    }

    /** The primary confirms a commit once it has synced it and the backup has received it. */
    private static Configuration paired(Configuration configuration, Setup setup) throws Exception {
        return configuration
                .addConnectorConfiguration("self", "tcp://" + setup.address())
                .addConnectorConfiguration("other", "tcp://" + setup.address(1 - setup.member()))
                .addClusterConfiguration(new ClusterConnectionConfiguration()
                        .setName("pair")
                        .setConnectorName("self")
                        .setStaticConnectors(List.of("other")))
                .setHAPolicyConfiguration(
                        setup.member() == 0 ? new ReplicatedPolicyConfiguration() : new ReplicaPolicyConfiguration());
    }

    @Override
    public Context names(Setup setup) throws NamingException {
        String options = switch (setup.need()) {
            case ASYNC_SEND -> "?confirmationWindowSize=1048576";
            case STRICT_ACKNOWLEDGMENTS -> "?blockOnAcknowledge=true";
            case CONSUMER_FOR_EACH_MESSAGE -> "?consumerWindowSize=0";
            case TLS -> tls("trust", setup);
            case NOTHING, SOCKET_FOR_EACH_CONNECTION, USERS, FORWARDING -> "";
        };
        return context("org.apache.activemq.artemis.jndi.ActiveMQInitialContextFactory", url(setup) + options);
    }

    private static String url(Setup setup) {
        return setup.isEmbedded() ? "vm://0" : "tcp://" + setup.address();
    }

    private static String tls(String store, Setup setup) {
        return "?sslEnabled=true&" + store + "StorePath=" + setup.keyStore() + "&" + store + "StorePassword="
                + Setup.KEY_STORE_PASSWORD;
    }
}
