package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import io.waybill.admin.PeerInfo;
import io.waybill.network.Proxy;
import io.waybill.network.ServerProcess;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Head office, in a process with a small heap, and many shops of which a tenth have stalled. {@code -Dhub.shops=300
 * -Dhub.heap=512} is the size that it is meant for.
 */
class HubTest extends Fleet {
    private static final int SHOPS = Integer.getInteger("hub.shops", 20);
    private static final int HEAP_MEGABYTES = Integer.getInteger("hub.heap", 64);
    private static final int SALES_EACH = 50;
    private static final int PRICE_LISTS = 6;

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void everyShopThatIsUpSellsAndGetsItsPrices() throws Exception {
        try (ServerProcess hq = new ServerProcess(directory, "name=hq&heartbeatTimeout=1h", HEAP_MEGABYTES);
                Proxy stalling = new Proxy(hq.port());
                WaybillConnectionFactory factory = new WaybillConnectionFactory("waybill://127.0.0.1:" + hq.port());
                Admin admin = factory.admin();
                JMSContext context = factory.createContext(Session.SESSION_TRANSACTED)) {
            List<Office> up = new ArrayList<>();
            for (int number = 0; number < SHOPS; number++) {
                admin.links().setPeer("shop" + number, Map.of());
                boolean stalls = number % 10 == 0;
                Office shop = office(
                        "shop" + number,
                        "heartbeatTimeout=1h",
                        "peer.hq.url=" + (stalls ? stalling.url() : "waybill://127.0.0.1:" + hq.port()));
                shop.awaitLink("hq", PeerInfo.State.UP);
                if (!stalls) {
                    up.add(shop);
                }
            }
            stalling.fallSilent();
            admin.links()
                    .setList(
                            "prices",
                            offices.stream()
                                    .map(shop -> "queue://" + shop.name + "/prices")
                                    .toList());
            for (int list = 0; list < PRICE_LISTS; list++) {
                context.createProducer()
                        .send(context.createQueue("DL=prices"), new byte[list % 2 == 0 ? 900_000 : 20_000]);
                context.commit();
            }
            for (Office shop : up) {
                try (JMSContext till = shop.factory().createContext(Session.SESSION_TRANSACTED)) {
                    for (String sale : numbers(SALES_EACH)) {
                        shop.mail(sale)
                                .acknowledge(Msmq.ACK_FULL_RECEIVE)
                                .deadLetterQueue("failed")
                                .timeToLive(86_400_000)
                                .sendIn(till, SALES);
                    }
                    till.commit();
                }
            }
            JMSConsumer sales = context.createConsumer(context.createQueue("sales"));
            for (int count = 0; count < up.size() * SALES_EACH; count++) {
                assertThat(sales.receive(Office.PATIENCE_MS)).isNotNull();
            }
            context.commit();

            for (Office shop : up) {
                shop.take("prices", PRICE_LISTS);
                assertThat(shop.take(Office.ACKS, SALES_EACH))
                        .extracting(Fleet::classOf)
                        .containsOnly(MessageClass.ACK_RECEIVE);
                shop.awaitDepth("AWAITING$;hq", 0);
            }
            assertThat(admin.links().peers()).hasSize(SHOPS).allMatch(peer -> peer.state() == PeerInfo.State.UP);
            assertThat(admin.queue("OUTGOING$;shop0").messages()).isEqualTo(PRICE_LISTS);
        }
    }
}
