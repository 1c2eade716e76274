import java.io.File;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;

/** Runs a persistent Artemis on a free port of loopback, and prints the port. */
public class Artemis {
    public static void main(String[] arguments) throws Exception {
        var configuration = new ConfigurationImpl()
                .setJournalType(JournalType.NIO)
                .setJMXManagementEnabled(false)
                .setSecurityEnabled(false)
                .setMaxDiskUsage(-1)
                .addAddressSetting("#", new AddressSettings().setMaxDeliveryAttempts(3))
                .addAcceptorConfiguration("clients", "tcp://127.0.0.1:0");
        configuration.setBrokerInstance(new File("artemis"));
        var server = ActiveMQServers.newActiveMQServer(configuration, true);
        server.start();
        System.out.println(server.getRemotingService().getAcceptor("clients").getActualPort());
        Thread.currentThread().join();
    }
}
