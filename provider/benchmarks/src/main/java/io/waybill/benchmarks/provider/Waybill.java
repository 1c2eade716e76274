package io.waybill.benchmarks.provider;

import io.waybill.benchmarks.provider.Setup.Need;
import io.waybill.benchmarks.workload.Job;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.util.StringJoiner;
import javax.naming.Context;
import javax.naming.NamingException;

/** Waybill with its default settings. */
@SuppressWarnings("BanJNDI") // The names are constants, and the context is the provider's own.
final class Waybill extends Product {
    private static final String JNDI = "io.waybill.jndi.WaybillInitialContextFactory";

    static Product product() {
        return new Waybill();
    }

    /** A queue manager opens with its first connection, and stays open. */
    @Override
    public void start(Setup setup) throws JMSException, NamingException, InterruptedException {
        if (setup.isReplicated()) {
            WaybillGroup.start(setup);
        } else if (!setup.isEmbedded()) {
            ConnectionFactory factory =
                    (ConnectionFactory) context(JNDI, queueManager(setup)).lookup("ConnectionFactory");
            if (setup.need() == Need.USERS) {
                factory.createConnection(Job.USER, Job.PASSWORD).close();
            } else {
                factory.createConnection().close();
            }
        }
    }

    @Override
    public Context names(Setup setup) throws NamingException {
        if (setup.isEmbedded()) {
            return context(JNDI, queueManager(setup));
        }
        if (setup.isReplicated()) {
            return context(JNDI, "waybill://" + setup.address(0) + "," + setup.address(1) + "," + setup.address(2));
        }
        if (setup.need() == Need.SOCKET_FOR_EACH_CONNECTION) {
            return context(JNDI, "waybill://" + setup.address() + "?ownSockets=1000000");
        }
        return setup.need() == Need.TLS
                ? context(JNDI, "waybills://" + setup.address() + "?" + store("tlsTrust", "tlsTrustPassword", setup))
                : context(JNDI, "waybill://" + setup.address());
    }

    @Override
    public String remotePrefix() {
        return "queue://m0/";
    }

    private static String queueManager(Setup setup) {
        StringJoiner settings = new StringJoiner("&", "?", "").setEmptyValue("");
        if (!setup.isEmbedded()) {
            settings.add("listen=" + setup.address());
        }
        if (setup.need() == Need.USERS) {
            settings.add("user." + Job.USER + ".password=" + Job.PASSWORD);
            settings.add("user." + Job.USER + ".roles=all&role.all.send=*&role.all.receive=*&role.all.create=*");
        }
        if (setup.need() == Need.FORWARDING) {
            settings.add("name=m" + setup.member());
            settings.add(setup.member() == 0 ? "peer.m1.roles=" : "peer.m0.url=waybill://" + setup.address(0));
        }
        if (setup.need() == Need.TLS) {
            settings.add(store("tlsCertificate", "tlsPassword", setup));
        }
        return "waybill:file:" + setup.data() + settings;
    }

    private static String store(String fileKey, String passwordKey, Setup setup) {
        return fileKey + "=" + setup.keyStore() + "&" + passwordKey + "=" + Setup.KEY_STORE_PASSWORD;
    }
}
