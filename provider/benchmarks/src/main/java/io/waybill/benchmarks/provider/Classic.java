package io.waybill.benchmarks.provider;

import io.waybill.benchmarks.provider.Setup.Need;
import io.waybill.benchmarks.workload.Job;
import java.util.Map;
import java.util.Set;
import javax.naming.Context;
import javax.naming.NamingException;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.security.SimpleAuthenticationPlugin;
import org.apache.activemq.store.kahadb.KahaDBPersistenceAdapter;

/** Apache ActiveMQ Classic on KahaDB. docs/performance.md lists these settings. */
final class Classic extends Product {
    static Product product() {
        // To make its ids unique, Classic would otherwise listen on every interface and sleep for 100 ms.
        System.setProperty("activemq.idgenerator.hostname", "localhost");
        System.setProperty(
                "activemq.idgenerator.localport",
                Long.toString(ProcessHandle.current().pid()));
        return new Classic();
    }

    @Override
    public void start(Setup setup) throws Exception {
        KahaDBPersistenceAdapter store = new KahaDBPersistenceAdapter();
        store.setDirectory(setup.data().resolve("kahadb").toFile());
        store.setPreallocationStrategy("zeros");
        BrokerService broker = new BrokerService();
        broker.setDataDirectoryFile(setup.data().toFile());
        broker.setPersistenceAdapter(store);
        broker.setDestinationPolicy(policies());
        broker.setAdvisorySupport(false);
        broker.setUseJmx(false);
        broker.setUseShutdownHook(false);
        if (setup.need() == Need.USERS) {
            SimpleAuthenticationPlugin users = new SimpleAuthenticationPlugin();
            users.setUserPasswords(Map.of(Job.USER, Job.PASSWORD));
            users.setUserGroups(Map.of(Job.USER, Set.of()));
            broker.setPlugins(new BrokerPlugin[] {users});
        }
        if (!setup.isEmbedded()) {
            useStore("keyStore", setup);
            broker.addConnector(url(setup));
        }
        broker.start();
    }

    private static PolicyMap policies() {
        PolicyEntry policy = new PolicyEntry();
        // With the default page of 200, a consumer that takes 500 queued messages in a transaction stalls after one
        // page.
        policy.setMaxPageSize(1_000);
        policy.setMaxBrowsePageSize(1_000_000);
        PolicyMap policies = new PolicyMap();
        policies.setDefaultEntry(policy);
        return policies;
    }

    @Override
    public Context names(Setup setup) throws NamingException {
        useStore("trustStore", setup);
        String url = url(setup) + "?jms.watchTopicAdvisories=false" + (setup.isEmbedded() ? "&create=false" : "")
                + (setup.need() == Need.STRICT_ACKNOWLEDGMENTS ? "&jms.sendAcksAsync=false" : "");
        return context("org.apache.activemq.jndi.ActiveMQInitialContextFactory", url);
    }

    private static String url(Setup setup) {
        if (setup.isEmbedded()) {
            return "vm://localhost";
        }
        return (setup.need() == Need.TLS ? "ssl://" : "tcp://") + setup.address();
    }

    private static void useStore(String store, Setup setup) {
        if (setup.need() == Need.TLS) {
            System.setProperty("javax.net.ssl." + store, setup.keyStore().toString());
            System.setProperty("javax.net.ssl." + store + "Password", Setup.KEY_STORE_PASSWORD);
        }
    }
}
