package io.waybill.compatibility;

import static io.waybill.compatibility.Site.Transport.NETWORK;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.WaybillConnectionFactory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jms.connection.CachingConnectionFactory;

class CamelRestartsIT extends Site {
    private final AtomicInteger asked = new AtomicInteger();
    private final List<Integer> answered = new CopyOnWriteArrayList<>();
    private final List<String> wrong = new CopyOnWriteArrayList<>();

    @ParameterizedTest(name = "reconnect={0}")
    @ValueSource(booleans = {true, false})
    void requestsAreAnsweredAgainAfterEachRestartAlthoughCamelStartedFirst(boolean reconnect) throws Exception {
        crashServer();
        // The first attempts must fail, and not merely wait for the server.
        ProducerTemplate requests = startCamel("?connectTimeout=1s&reconnect=" + reconnect);
        ScheduledExecutorService pace = Executors.newSingleThreadScheduledExecutor();
        own(pace::shutdownNow);
        var unused = pace.scheduleAtFixedRate(() -> ask(requests), 0, 20, TimeUnit.MILLISECONDS);
        until(() -> asked.get() > 75);

        startServer();
        awaitARunOfAnswers();
        for (int restarts = 0; restarts < 5; restarts++) {
            restartServer();
            awaitARunOfAnswers();
        }

        assertThat(wrong).isEmpty();
    }

    private ProducerTemplate startCamel(String settings) throws Exception {
        var caching = new CachingConnectionFactory(own(new WaybillConnectionFactory(url(NETWORK) + settings)));
        caching.setCacheConsumers(false);
        own(caching::destroy);
        JmsComponent jms = JmsComponent.jmsComponentAutoAcknowledge(caching);
        jms.setRecoveryInterval(100);
        jms.setReceiveTimeout(100);
        CamelContext camel = own(new DefaultCamelContext());
        camel.getShutdownStrategy().setTimeout(1);
        camel.addComponent("jms", jms);
        RouteBuilder.addRoutes(
                camel, routes -> routes.from("jms:quotes").transform().simple("answer ${body}"));
        camel.start();
        return camel.createProducerTemplate();
    }

    private void ask(ProducerTemplate requests) {
        int number = asked.incrementAndGet();
        var unused = requests.asyncRequestBody("jms:quotes?requestTimeout=2000", "" + number, String.class)
                .thenAccept(answer -> {
                    if (answer.equals("answer " + number)) {
                        answered.add(number);
                    } else {
                        wrong.add(number + ": " + answer);
                    }
                });
    }

    /** Waits until ten requests in a row, all made from now on, have their answers. */
    private void awaitARunOfAnswers() {
        int first = asked.get() + 1;
        until(() -> {
            List<Integer> fresh =
                    answered.stream().filter(number -> number >= first).sorted().toList();
            return java.util.stream.IntStream.range(9, fresh.size())
                    .anyMatch(i -> fresh.get(i) - fresh.get(i - 9) == 9);
        });
    }
}
