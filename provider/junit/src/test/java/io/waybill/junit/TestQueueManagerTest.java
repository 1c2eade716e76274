package io.waybill.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Queue;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

@WaybillTest
class TestQueueManagerTest {
    private final TestQueueManager waybill;
    private final JMSContext jms;
    private final Queue orders;

    TestQueueManagerTest(TestQueueManager waybill) {
        this.waybill = waybill;
        jms = waybill.connectionFactory().createContext();
        orders = jms.createQueue("orders");
    }

    @Test
    void aDelayedMessageAppearsExactlyWhenTheClockReachesItsTime() {
        Instant start = waybill.now();
        jms.createProducer().setDeliveryDelay(60_000).send(orders, "later");

        waybill.advance(Duration.ofMillis(59_999));
        assertThat(receive()).isNull();
        waybill.advance(Duration.ofMillis(1));

        assertThat(receive()).isEqualTo("later");
        assertThat(waybill.now()).isEqualTo(start.plusSeconds(60));
    }

    @Test
    void aMessageExpiresAlthoughAConsumerHadPrefetchedIt() {
        JMSConsumer consumer = jms.createConsumer(orders);
        for (int i = 0; i < 10; i++) {
            jms.createProducer().setTimeToLive(60_000).send(orders, "perishable");
        }
        // A consumer fetches further ahead with each message it takes.
        for (int i = 0; i < 5; i++) {
            assertThat(consumer.receive(20_000)).isNotNull();
        }

        waybill.advance(Duration.ofMinutes(2));

        assertThat(consumer.receiveNoWait()).isNull();
    }

    @Test
    void aMessageDoesNotExpireWhileTheClockStandsStill() {
        JMSConsumer consumer = jms.createConsumer(orders);
        jms.createProducer().setTimeToLive(1).send(orders, "perishable");
        assertThat(jms.createConsumer(jms.createQueue("empty")).receive(50)).isNull();

        assertThat(consumer.receiveBodyNoWait(String.class)).isEqualTo("perishable");
    }

    @Test
    void oneAdvanceHasEveryEffectThatIsDue() throws JMSException {
        jms.createProducer().setDeliveryDelay(1_000).setTimeToLive(2_000).send(orders, "brief");

        waybill.advance(Duration.ofDays(1));

        assertThat(waybill.admin().queue("orders").messages()).isZero();
    }

    @Test
    void theClockDoesNotGoBack() {
        assertThatThrownBy(() -> waybill.advance(Duration.ofSeconds(-1))).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aCrashKeepsWhatWasDurableAndLosesTheRest() {
        jms.createProducer().send(orders, "persistent");
        jms.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT).send(orders, "non-persistent");
        jms.createContext(JMSContext.SESSION_TRANSACTED).createProducer().send(orders, "uncommitted");

        waybill.crashAndRestart();

        assertThat(receive()).isEqualTo("persistent");
        assertThat(receive()).isNull();
    }

    @Test
    void aCrashEndsConnectionsAndTellsTheirListeners() throws Exception {
        CompletableFuture<JMSException> heard = new CompletableFuture<>();
        jms.setExceptionListener(heard::complete);

        waybill.crashAndRestart();

        assertThat(heard.get()).isNotNull();
        assertThatThrownBy(() -> jms.createProducer().send(orders, "a")).isInstanceOf(JMSRuntimeException.class);
    }

    @Test
    void theClockAndTheAdminOutliveACrash(Admin admin) throws JMSException {
        jms.createProducer().setTimeToLive(60_000).send(orders, "perishable");
        assertThat(admin.queue("orders").messages()).isOne();

        waybill.crashAndRestart();
        assertThat(admin.queue("orders").messages()).isOne();
        waybill.advance(Duration.ofMinutes(1));

        assertThat(admin.queue("orders").messages()).isZero();
    }

    @Test
    void anApplicationThatReconnectsDuringARestartGetsTheSameClock() throws Exception {
        AtomicBoolean done = new AtomicBoolean();
        try (var application = new WaybillConnectionFactory(waybill.url())) {
            CompletableFuture<Void> reconnecting = CompletableFuture.runAsync(() -> {
                while (!done.get()) {
                    try (Connection connection = application.createConnection()) {
                        connection.createSession();
                    } catch (JMSException cutOff) {
                        // A crash caught this one. The next finds the queue manager reopened.
                    }
                }
            });
            try {
                for (int restart = 0; restart < 5; restart++) {
                    waybill.crashAndRestart();
                    try (JMSContext after = application.createContext()) {
                        after.createProducer().setDeliveryDelay(60_000).send(orders, "later");
                    }
                    waybill.advance(Duration.ofMinutes(1));
                    assertThat(receive()).isEqualTo("later");
                }
            } finally {
                done.set(true);
                reconnecting.get();
            }
        }
    }

    @Test
    @WaybillTest({"user.ann.password=a&b%c", "user=ann", "password=a&b%c"})
    void theUrlCarriesTheSettings() throws JMSException {
        try (var application = new WaybillConnectionFactory(waybill.url());
                JMSContext context = application.createContext()) {
            context.createProducer().send(orders, "by url");
        }

        assertThat(receive()).isEqualTo("by url");
    }

    private String receive() {
        try (JMSContext context = waybill.connectionFactory().createContext()) {
            return context.createConsumer(orders).receiveBodyNoWait(String.class);
        }
    }
}
