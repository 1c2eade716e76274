package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.util.Enumeration;

/** Looking at a queue without consuming from it. */
class BrowsersTest extends Behaviour {
    @Everywhere
    void aBrowserShowsWhatIsPrefetchedButNotWhatIsInHandOrUncommitted() throws Exception {
        send("orders", numbers(6));
        Session session = transacted();
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        next(consumer);
        next(consumer);
        message("uncommitted").sendIn(session, "orders");

        assertThat(texts(browse("orders"))).containsExactly("2", "3", "4", "5");

        assertThat(drain(consumer)).map(Behaviour::deliveryCount).containsExactly(1, 1, 1, 1);
    }

    @Everywhere
    void aBrowserShowsWhatPassesFromOneIdleConsumerToAnother() throws Exception {
        for (int i = 0; i < 3; i++) {
            assertThat(session().createConsumer(queue("orders")).receiveNoWait())
                    .isNull();
        }
        send("orders", "order");

        assertThat(texts(browse("orders"))).containsExactly("order");
    }

    @Everywhere
    void aBrowserShowsAMessageThatIsBackingOffWithItsCount() throws Exception {
        start("queue.orders.immediateDeliveries=1");
        send("orders", "failing");
        try (Session session = transacted()) {
            next(session.createConsumer(queue("orders")));
        }

        assertThat(browse("orders")).map(Behaviour::deliveryCount).containsExactly(2);
        assertThat(drain("orders")).isEmpty();
    }

    @Everywhere
    void eachEnumerationStartsAgainEvenOnAStoppedConnectionAndCloseEndsIt() throws Exception {
        send("orders", "first", "second");
        QueueBrowser browser = factory().createConnection().createSession().createBrowser(queue("orders"));
        Enumeration<?> one = browser.getEnumeration();

        assertThat(text((Message) one.nextElement())).isEqualTo("first");
        assertThat(text((Message) browser.getEnumeration().nextElement())).isEqualTo("first");
        browser.close();

        assertThat(one.hasMoreElements()).isFalse();
        refused("ILLEGAL_STATE", browser::getEnumeration);
        refused("BAD_SELECTOR", () -> session().createBrowser(queue("orders"), "a ="));
    }
}
