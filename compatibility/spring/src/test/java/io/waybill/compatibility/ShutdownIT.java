package io.waybill.compatibility;

import static io.waybill.compatibility.Site.Transport.NETWORK;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;

class ShutdownIT extends Site {
    static class Busy {
        final CountDownLatch working = new CountDownLatch(1);
        final CountDownLatch outage = new CountDownLatch(1);

        @Autowired
        JmsTemplate template;

        @JmsListener(destination = "orders")
        void process(String order) throws InterruptedException {
            working.countDown();
            outage.await();
            template.convertAndSend("shipments", order);
        }

        @JmsListener(destination = "idle")
        void idle(String never) {}
    }

    @ParameterizedTest(name = "JTA {0}")
    @ValueSource(booleans = {false, true})
    void closingDoesNotWaitOutAnOutageAndLosesNothing(boolean jta) throws Exception {
        send("orders", 1);
        var context = run(
                Busy.class,
                at(NETWORK),
                "spring.jta.enabled=" + jta,
                "waybill.reconnect-timeout=1h",
                "waybill.connect-timeout=1h",
                "spring.lifecycle.timeout-per-shutdown-phase=1h");
        Busy busy = context.getBean(Busy.class);
        busy.template.convertAndSend("audit", "opens a connection");
        busy.working.await();
        crashServer();
        busy.outage.countDown();
        var sender = CompletableFuture.runAsync(() -> busy.template.convertAndSend("audit", "waits"));

        assertThat(CompletableFuture.runAsync(context::close, task -> new Thread(task).start()))
                .succeedsWithin(Duration.ofSeconds(60));

        assertThat(sender).failsWithin(PATIENCE).withThrowableThat().withCauseInstanceOf(RuntimeException.class);
        startServer();
        assertThat(bodies("orders")).containsExactly("0");
        assertThat(bodies("shipments")).isEmpty();
    }
}
