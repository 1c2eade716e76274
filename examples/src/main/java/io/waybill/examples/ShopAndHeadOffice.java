package io.waybill.examples;

import io.waybill.Msmq;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Two shops and head office, each with a queue manager of its own. They share a JVM only to be one command. */
public final class ShopAndHeadOffice {
    private static final long A_DAY_MS = 86_400_000;
    /** Each link logs when it comes up or goes down, which would interrupt the story. */
    private static final Logger WAYBILL_LOG = Logger.getLogger("io.waybill");

    private ShopAndHeadOffice() {}

    public static void main(String[] arguments) throws IOException, JMSException {
        DataDirectory.startAfresh();
        WAYBILL_LOG.setLevel(Level.SEVERE);
        int port = freePort();
        try (Shop north = new Shop("north", "waybill://127.0.0.1:" + port, "north's password")) {
            System.out.println("1. Head office is down. The shop sells all the same.");
            north.sell("a kettle", A_DAY_MS);
            north.sell("an ice cream", 1_000);

            System.out.println("\n2. The second sale had one second to live.");
            showNews(north);
            show("dead letter", north.take("failed-sales").getBody(String.class) + ", in the shop's failed-sales");

            try (HeadOffice hq = new HeadOffice(port)) {
                System.out.println("\n3. Head office starts, and books the sale that waited.");
                hq.admit("north", "north's password");
                show("booked", hq.bookSale());
                showNews(north);

                System.out.println("\n4. Prices go to every shop, and wait for one that has yet to open.");
                hq.admit("south", "south's password");
                hq.publishPrices("kettle 20");
                show("north", north.take("prices").getBody(String.class));
                try (Shop south = new Shop("south", "waybill://127.0.0.1:" + port, "south's password")) {
                    show("south", south.take("prices").getBody(String.class));
                }
            }
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    private static void showNews(Shop shop) throws JMSException {
        Message news = shop.take("news");
        show("the shop hears", news.getStringProperty(Msmq.CLASS_NAME) + " for " + news.getStringProperty(Msmq.LABEL));
    }

    private static void show(String what, String value) {
        System.out.printf("   %-15s %s%n", what, value);
    }
}
