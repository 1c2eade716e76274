package io.waybill.ra;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.resource.spi.ActivationSpec;
import jakarta.transaction.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.transaction.xa.XAResource;
import org.jboss.tm.XAResourceWrapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource
class BeansTest extends Container {
    private final List<String> seen = new CopyOnWriteArrayList<>();

    private void note(Message message) throws JMSException {
        seen.add(message.getBody(String.class) + " #" + message.getIntProperty("JMSXDeliveryCount"));
    }

    private List<String> awaitOut() {
        return await().until(() -> rig.drain("out"), texts -> !texts.isEmpty());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBeanThatThrowsOrRollsBackSeesThreeDeliveriesWithGrowingGapsAndThenADeadLetter(boolean throwing)
            throws Exception {
        try (Admin admin = rig.factory().admin()) {
            admin.createQueue("in", QueueSettings.DEFAULTS.withMaxDeliveries(3).withImmediateDeliveries(1));
        }
        Deployed bean = deploy(
                message -> {
                    note(message);
                    if (message.getBody(String.class).equals("bad")) {
                        transactions.setRollbackOnly();
                        if (throwing) {
                            throw new IOException("bad");
                        }
                    }
                },
                "destination=in");

        rig.send("in", "bad");
        await().until(() -> bean.completed.get() == 1);
        rig.advance(Duration.ofSeconds(1));
        await().until(() -> bean.completed.get() == 2);
        rig.advance(Duration.ofSeconds(1));
        rig.send("in", "good");
        await().until(() -> bean.completed.get() == 3);
        rig.advance(Duration.ofSeconds(1));

        assertThat(await().until(() -> rig.drain(Msmq.SYSTEM_DEADLETTER), dead -> !dead.isEmpty()))
                .containsExactly("bad");
        assertThat(seen).containsExactly("bad #1", "bad #2", "good #1", "bad #3");
    }

    @Test
    void aSendAfterTheReapersRollbackNeverAppearsAndAnotherBeanKeepsItsLongerTimeout() throws Exception {
        CountDownLatch reaped = new CountDownLatch(1);
        CountDownLatch patientHasBegun = new CountDownLatch(1);
        Deployed patient = new Deployed(
                message -> {
                    patientHasBegun.countDown();
                    reaped.await();
                    send("patient.out", "delivery " + message.getIntProperty("JMSXDeliveryCount"));
                },
                spec("destination=patient"));
        patient.timeoutSeconds = () -> 300;
        patient.activate();
        rig.send("patient", "slow");
        patientHasBegun.await();
        Deployed hasty = new Deployed(
                message -> {
                    try (JMSContext jms = factory.createContext()) {
                        JMSProducer producer = jms.createProducer();
                        if (reaped.getCount() > 0) {
                            await().until(() -> transactions.getStatus() == Status.STATUS_ROLLEDBACK);
                            reaped.countDown();
                        }
                        producer.send(jms.createQueue("out"), "redelivered: " + message.getJMSRedelivered());
                    }
                },
                spec("destination=in", "maxSession=1"));
        hasty.timeoutSeconds = () -> reaped.getCount() > 0 ? 1 : 300;
        hasty.activate();

        rig.send("in", "slow");

        assertThat(awaitOut()).containsExactly("redelivered: true");
        await().until(() -> patient.completed.get() == 1);
        assertThat(rig.drain("patient.out")).containsExactly("delivery 1");
    }

    @Test
    void thePropertyTransactionTimeoutRollsBackADeliveryThatOutlastsIt() throws Exception {
        deploy(
                message -> {
                    rig.advance(Duration.ofSeconds(message.getJMSRedelivered() ? 4 : 6));
                    send("out", "redelivered: " + message.getJMSRedelivered());
                },
                "destination=in",
                "transactionTimeout=5");

        rig.send("in", "slow");

        assertThat(awaitOut()).containsExactly("redelivered: true");
    }

    @Test
    void moreSessionsThanTheContainerHasThreadsAreAllServedOnItsThreads() throws Exception {
        for (String queue : List.of("a", "b", "c")) {
            deploy(message -> seen.add(queue + " on " + Thread.currentThread().getName()), "destination=" + queue);
            rig.send(queue, "one");
        }

        await().untilAsserted(() ->
                assertThat(seen).containsExactlyInAnyOrder("a on container", "b on container", "c on container"));
    }

    @Test
    void aMessageGroupStaysInOrderAmongSeveralSessions() throws Exception {
        List<String> texts = IntStream.range(0, 60).mapToObj(String::valueOf).toList();
        deploy(message -> seen.add(message.getBody(String.class)), "destination=in", "maxSession=4");

        try (JMSContext jms = rig.factory().createContext(JMSContext.SESSION_TRANSACTED)) {
            texts.forEach(
                    text -> jms.createProducer().setProperty("JMSXGroupID", "g").send(jms.createQueue("in"), text));
            jms.commit();
        }

        await().until(() -> seen.size() == texts.size());
        assertThat(seen).isEqualTo(texts);
    }

    @ParameterizedTest
    @CsvSource({"NonDurable,false,''", "NonDurable,true,''", "Durable,'',''", "Durable,'',own", "Durable,true,own"})
    void everyKindOfSubscriptionIsSelectiveAndConcurrent(String durability, String share, String clientId)
            throws Exception {
        CyclicBarrier together = new CyclicBarrier(3);
        CountDownLatch subscribed = new CountDownLatch(1);
        deploy(
                message -> {
                    if (message.getIntProperty("n") > 3) {
                        subscribed.countDown();
                        return;
                    }
                    together.await(60, TimeUnit.SECONDS);
                    note(message);
                },
                "destination=prices",
                "destinationType=javax.jms.Topic",
                "subscriptionName=s",
                "messageSelector=n > 0",
                "maxSession=3",
                "subscriptionDurability=" + durability,
                "shareSubscriptions=" + share,
                "clientId=" + clientId);
        try (JMSContext jms = rig.factory().createContext()) {
            do {
                jms.createProducer().setProperty("n", 4).send(jms.createTopic("prices"), "anybody there?");
            } while (!subscribed.await(20, TimeUnit.MILLISECONDS));
            for (int n = 0; n <= 3; n++) {
                jms.createProducer().setProperty("n", n).send(jms.createTopic("prices"), "p" + n);
            }
        }

        await().untilAsserted(() -> assertThat(seen).containsExactlyInAnyOrder("p1 #1", "p2 #1", "p3 #1"));
    }

    @Test
    void aBeanIsNotCalledInATransactionThatItsMessageCouldNotJoin() throws Exception {
        deploy(this::note, "destination=in").enlistmentsToSkip.set(1);

        rig.send("in", "order");

        await().untilAsserted(() -> assertThat(seen).containsExactly("order #2"));
    }

    @Test
    void aContainerThatIsNotReadyCostsAMessageNoDelivery() throws Exception {
        deploy(this::note, "destination=in").endpointsToRefuse.set(1);

        rig.send("in", "order");

        await().untilAsserted(() -> assertThat(seen).containsExactly("order #1"));
    }

    @Test
    void deactivationLetsTheDeliveryUnderWayCommitAndChargesNoOther() throws Exception {
        CountDownLatch begun = new CountDownLatch(1);
        rig.send("in", "first", "second");
        Deployed bean = deploy(
                message -> {
                    begun.countDown();
                    await().until(() -> Thread.getAllStackTraces().values().stream()
                            .flatMap(Arrays::stream)
                            .anyMatch(frame -> frame.getMethodName().equals("awaitIdle")));
                    send("out", message.getBody(String.class));
                },
                "destination=in",
                "maxSession=1");
        begun.await();

        adapter.endpointDeactivation(bean, bean.spec);

        assertThat(rig.drain("out")).containsExactly("first");
        assertThat(bean.endpoints).hasValue(0);
        deploy(this::note, "destination=in");
        await().untilAsserted(() -> assertThat(seen).containsExactly("second #1"));
    }

    @Test
    void aBeanConnectsAgainAfterItsConnectionIsLostForGood() throws Exception {
        deploy(
                message -> send("out", message.getBody(String.class)),
                "destination=in",
                "url=" + rig.url("reconnect=false"));
        rig.send("in", "before");
        assertThat(awaitOut()).containsExactly("before");

        rig.crashAndRestart();

        rig.send("in", "after");
        assertThat(awaitOut()).containsExactly("after");
    }

    @Test
    void recoveryGetsOneResourceForEachUserNamedForThatUserWithNoActiveBean() throws Exception {
        XAResource[] resources = adapter.getXAResources(new ActivationSpec[] {
            spec("user=ann", "password=swordfish"), spec("userName=ann", "password=swordfish"), spec("user=bob")
        });

        assertThat(resources)
                .extracting(resource -> ((XAResourceWrapper) resource).getJndiName())
                .satisfiesExactly(
                        name -> assertThat(name).endsWith("?user=ann"),
                        name -> assertThat(name).endsWith("?user=bob"));
        assertThat(resources[0].recover(XAResource.TMSTARTRSCAN)).isEmpty();
    }
}
