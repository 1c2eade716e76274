import org.apache.activemq.broker.BrokerService;

/** Runs a persistent ActiveMQ Classic on a free port of loopback, and prints the port. */
public class Classic {
    public static void main(String[] arguments) throws Exception {
        var broker = new BrokerService();
        broker.setDataDirectory("classic");
        broker.setUseJmx(false);
        var clients = broker.addConnector("tcp://127.0.0.1:0");
        broker.start();
        System.out.println(clients.getServer().getSocketAddress().getPort());
        broker.waitUntilStopped();
    }
}
