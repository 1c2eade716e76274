package io.waybill.examples;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Head office's application. Its queue manager listens, and never dials a shop. */
final class HeadOffice implements AutoCloseable {
    private final WaybillConnectionFactory factory;
    private final JMSContext books;

    HeadOffice(int port) {
        factory = new WaybillConnectionFactory("waybill:file:target/data/hq?name=hq&listen=127.0.0.1:" + port);
        books = factory.createContext(JMSContext.SESSION_TRANSACTED);
    }

    /** Lets a shop dial in, and puts it on the list for prices. */
    void admit(String shop, String password) throws JMSException {
        try (Admin admin = factory.admin()) {
            admin.links().setPeer(shop, Map.of("password", password));
            List<String> prices = new ArrayList<>(admin.links().lists().getOrDefault("prices", List.of()));
            prices.add("queue://" + shop + "/prices");
            admin.links().setList("prices", prices);
        }
    }

    String bookSale() throws JMSException {
        try (JMSConsumer sales = books.createConsumer(books.createQueue("sales"))) {
            Message sale = Objects.requireNonNull(sales.receive(30_000), "No sale came in 30 s.");
            books.commit();
            return sale.getBody(String.class);
        }
    }

    void publishPrices(String prices) {
        books.createProducer().send(books.createQueue("DL=prices"), prices);
        books.commit();
    }

    @Override
    public void close() {
        factory.close();
    }
}
