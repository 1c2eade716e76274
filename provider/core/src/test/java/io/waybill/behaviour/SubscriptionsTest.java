package io.waybill.behaviour;

import static io.waybill.behaviour.Draft.ACKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import jakarta.jms.Connection;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.XASession;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Topics, and subscriptions of every kind. */
class SubscriptionsTest extends Behaviour {
    private static final String IN_USE = "MQ_ERROR_SHARING_VIOLATION";

    private void publish(String... texts) throws JMSException {
        for (String text : texts) {
            message(text).with("name", text).publishTo("prices");
        }
    }

    @Everywhere
    void aPlainSubscriptionGetsWhatMatchesWhileItIsOpenAndAQueueOfThatNameGetsNothing() throws Exception {
        publish("before");
        MessageConsumer all = session().createConsumer(topic("prices"));
        MessageConsumer equal = session().createConsumer(topic("prices"), "name = 'tea'");
        MessageConsumer like = session().createConsumer(topic("prices"), "name LIKE 'c%'");
        MessageConsumer queue = session().createConsumer(queue("prices"));

        publish("tea", "coffee");

        assertThat(texts(drain(all))).containsExactly("tea", "coffee");
        assertThat(texts(drain(equal))).containsExactly("tea");
        assertThat(texts(drain(like))).containsExactly("coffee");
        assertThat(drain(queue)).isEmpty();
    }

    @Everywhere(restarts = true)
    void durableSubscriptionsKeepTheirSelectorAndBacklogAcrossACrash() throws Exception {
        connect("shop").createSession().createDurableConsumer(topic("prices"), "audit", "name <> 'milk'", false);
        session().createSharedDurableConsumer(topic("prices"), "audit");
        session().createSharedConsumer(topic("prices"), "audit");
        publish("tea");
        crash();

        publish("milk", "coffee");

        Session shop = connect("shop").createSession();
        assertThat(texts(drain(shop.createDurableConsumer(topic("prices"), "audit", "name <> 'milk'", false))))
                .containsExactly("tea", "coffee");
        assertThat(texts(drain(session().createSharedDurableConsumer(topic("prices"), "audit"))))
                .containsExactly("tea", "milk", "coffee");
        assertThat(drain(session().createSharedConsumer(topic("prices"), "audit")))
                .isEmpty();
    }

    @Everywhere
    void aSharedSubscriptionGivesEachMessageOnceAndEndsWithItsLastConsumer() throws Exception {
        MessageConsumer one = session().createSharedConsumer(topic("prices"), "workers");
        MessageConsumer other = connect().createSession().createSharedConsumer(topic("prices"), "workers");
        publish("a", "b", "c", "d");

        assertThat(texts(List.of(next(one), next(other)))).containsExactly("a", "b");
        one.close();
        assertThat(text(next(other))).isEqualTo("c");
        other.close();

        assertThat(drain(session().createSharedConsumer(topic("prices"), "workers")))
                .isEmpty();
    }

    @Everywhere
    void anotherTopicSelectorOrNoLocalReplacesAnIdleDurableSubscription() throws Exception {
        Session shop = connect("shop").createSession();
        Topic prices = topic("prices");
        List<Callable<MessageConsumer>> changes = List.of(
                () -> shop.createDurableConsumer(prices, "audit", "name = 'tea'", false),
                () -> shop.createDurableConsumer(prices, "audit", null, true),
                () -> shop.createDurableConsumer(topic("#"), "audit"));
        for (Callable<MessageConsumer> change : changes) {
            shop.createDurableConsumer(prices, "audit").close();
            message("tea")
                    .with("name", "tea")
                    .acknowledge(Msmq.ACK_NACK_RECEIVE)
                    .publishTo("prices");

            try (MessageConsumer changed = change.call()) {
                assertThat(drain(changed)).isEmpty();
            }

            eventually(() -> assertThat(depth(ACKS)).isOne());
            assertThat(classOf(only(ACKS))).isEqualTo(MessageClass.NACK_Q_DELETED);
        }
    }

    @Everywhere
    void nullEmptyAndBlankSelectorsAllMeanNoneAndKeepADurableBacklog() throws Exception {
        session().createSharedDurableConsumer(topic("prices"), "audit").close();
        send("orders", "order");
        for (String selector : Arrays.asList("", " ", null)) {
            publish("tea");

            try (MessageConsumer consumer = session().createSharedDurableConsumer(topic("prices"), "audit", selector)) {
                assertThat(consumer.getMessageSelector()).isNull();
                assertThat(drain(consumer)).hasSize(1);
            }
            assertThat(browse("orders", selector)).hasSize(1);
            try (Session session = transacted()) {
                assertThat(drain(session.createConsumer(queue("orders"), selector)))
                        .hasSize(1);
            }
        }
    }

    @Everywhere
    void aSubscriptionInUseCannotBeJoinedChangedOrEndedAgainstTheRules() throws Exception {
        Session shop = connect("shop").createSession();
        Topic prices = topic("prices");
        MessageConsumer alone = shop.createDurableConsumer(prices, "alone");
        shop.createSharedDurableConsumer(prices, "shared");
        shop.createSharedConsumer(prices, "passing");
        publish("tea");

        refused(IN_USE, () -> shop.createDurableConsumer(prices, "alone"));
        refused(IN_USE, () -> shop.createDurableConsumer(prices, "shared"));
        refused(IN_USE, () -> shop.createSharedDurableConsumer(prices, "shared", "a = 1"));
        refused(IN_USE, () -> shop.createSharedConsumer(topic("other"), "passing"));
        refused(IN_USE, () -> shop.unsubscribe("alone"));
        alone.close();
        refused(IN_USE, () -> shop.createSharedDurableConsumer(prices, "alone"));

        assertThat(refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> session().unsubscribe("alone")))
                .isInstanceOf(InvalidDestinationException.class);
        assertThat(texts(drain(shop.createDurableConsumer(prices, "alone")))).containsExactly("tea");
    }

    @Everywhere
    void anUnsharedDurableSubscriptionNeedsAClientIdWhichAnXaFactoryCanGive() throws Exception {
        assertThat(refused("ILLEGAL_STATE", () -> session().createDurableConsumer(topic("prices"), "audit")))
                .isInstanceOf(jakarta.jms.IllegalStateException.class);
        XASession session =
                started(factory("clientId=shop").createXAConnection()).createXASession();

        MessageConsumer consumer = session.createDurableConsumer(topic("prices"), "audit");

        publish("tea");
        assertThat(text(next(consumer))).isEqualTo("tea");
    }

    @Everywhere
    void aClientIdCanStillBeSetAfterAPoolHasAddedItsExceptionListener() throws Exception {
        try (Connection connection = factory("prefetch=1").createConnection()) {
            connection.setExceptionListener(failure -> {});

            connection.setClientID("shop");

            assertThat(connection.getClientID()).isEqualTo("shop");
        }
    }

    @Everywhere
    void aClientIdHasOneConnectionAndIsFreeAsSoonAsThatCloses() throws Exception {
        try (Connection first = connect("shop")) {
            first.createSession().createDurableConsumer(topic("prices"), "audit");
            assertThat(refused(
                            "CLIENT_ID_IN_USE", () -> factory("clientId=shop").createConnection()))
                    .isInstanceOf(InvalidClientIDException.class);
        }
        publish("tea");

        for (int i = 0; i < 50; i++) {
            connect("shop").close();
        }

        assertThat(drain(connect("shop").createSession().createDurableConsumer(topic("prices"), "audit")))
                .hasSize(1);
    }

    @Everywhere
    void noLocalLeavesOutItsOwnConnectionAndWhenDurableItsClientId() throws Exception {
        MessageConsumer plain = transacted().createConsumer(topic("prices"), null, true);
        try (Connection shop = connect("shop")) {
            shop.createSession().createDurableConsumer(topic("prices"), "audit", null, true);
        }
        Session shop = connect("shop").createSession();

        message("the shop's").sendIn(shop, topic("prices"));
        message("ours").publishTo("prices");

        assertThat(texts(drain(plain))).containsExactly("the shop's");
        assertThat(texts(drain(shop.createDurableConsumer(topic("prices"), "audit", null, true))))
                .containsExactly("ours");
    }

    @Everywhere
    void wildcardsMatchWholeWordsInBothSpellingsAndCannotBeSentTo() throws Exception {
        Map<String, List<String>> expected = Map.of(
                "eu.*", List.of("eu.tea"),
                "eu.>", List.of("eu.tea", "eu.tea.green"),
                "eu.#", List.of("eu", "eu.tea", "eu.tea.green"),
                "*.tea", List.of("eu.tea", "europe.tea"),
                "#.green", List.of("eu.tea.green"),
                "eu*", List.of());
        Map<String, MessageConsumer> consumers = new HashMap<>();
        for (String pattern : expected.keySet()) {
            consumers.put(pattern, session().createConsumer(topic(pattern)));
        }

        for (String name : List.of("eu", "eu.tea", "eu.tea.green", "europe.tea")) {
            message(name).publishTo(name);
        }

        for (String pattern : expected.keySet()) {
            List<Message> received = drain(consumers.get(pattern));
            assertThat(texts(received)).as(pattern).isEqualTo(expected.get(pattern));
            assertThat(received)
                    .allSatisfy(
                            message -> assertThat(message.getJMSDestination()).isEqualTo(topic(text(message))));
        }
        refused("MQ_ERROR_ILLEGAL_QUEUE_PATHNAME", () -> message("all").publishTo("eu.*"));
    }

    @Everywhere
    void aTopicCountsAsOneDestinationForEachMatchingSubscription() throws Exception {
        Session session = transacted();
        MessageConsumer receives = session.createSharedDurableConsumer(topic("prices"), "receives");
        MessageConsumer rejects = session.createSharedDurableConsumer(topic("#"), "rejects");
        for (String name : List.of("ends", "sleeps")) {
            session.createSharedDurableConsumer(topic("prices"), name).close();
        }
        session.createSharedDurableConsumer(topic("prices"), "ignores", "name = 'milk'");
        Message sent = message("tea")
                .acknowledge(15)
                .journal(Msmq.DEADLETTER)
                .timeToLive(60_000)
                .publishTo("prices");
        assertThat(properties(drain(ACKS), Msmq.SUBSCRIPTION))
                .containsExactlyInAnyOrder("receives", "rejects", "ends", "sleeps");

        next(receives);
        Msmq.reject(next(rejects));
        session.commit();
        session.unsubscribe("ends");
        advance(60_000);

        List<Message> acks = drain(ACKS);
        assertThat(acks)
                .map(ack -> property(ack, Msmq.SUBSCRIPTION) + " " + classOf(ack))
                .containsExactly(
                        "receives ACK_RECEIVE",
                        "rejects NACK_RECEIVE_REJECTED",
                        "ends NACK_Q_DELETED",
                        "sleeps NACK_RECEIVE_TIMEOUT");
        assertThat(acks).map(Message::getJMSCorrelationID).containsOnly(sent.getJMSMessageID());
        assertThat(properties(acks, Msmq.RESPONSE_FORMAT_NAME)).containsOnly("prices");
        assertThat(properties(drain(Msmq.SYSTEM_DEADLETTER), Msmq.SUBSCRIPTION))
                .containsExactly("rejects", "ends", "sleeps");
    }

    @Everywhere
    void aTopicWithNoSubscriptionHasNoDestinationToAcknowledge() throws Exception {
        message("tea").acknowledge(15).journal(Msmq.DEADLETTER).publishTo("prices");

        assertThat(drain(ACKS)).isEmpty();
        assertNoDeadLetters();
    }

    @Everywhere
    void aRollbackRedeliversToItsOwnSubscriptionAlone() throws Exception {
        Session failing = transacted();
        MessageConsumer one = failing.createConsumer(topic("prices"));
        MessageConsumer other = session().createConsumer(topic("prices"));
        publish("tea");
        next(one);

        failing.rollback();

        assertThat(deliveryCount(next(one))).isEqualTo(2);
        assertThat(drain(other)).map(Behaviour::deliveryCount).containsExactly(1);
    }

    @Everywhere
    void anOperatorCanBrowseLimitPurgeAndDeleteADurableSubscription() throws Exception {
        String name = "SUBSCRIPTION$;audit";
        session().createSharedDurableConsumer(topic("prices"), "audit").close();
        MessageConsumer other = session().createConsumer(topic("prices"));
        admin().configureQueue(name, QueueSettings.DEFAULTS.withMaxMessages(1));
        publish("tea");

        refused("MQ_ERROR_INSUFFICIENT_RESOURCES", () -> publish("coffee"));
        assertThat(texts(drain(other))).containsExactly("tea");
        assertThat(texts(browse(name))).containsExactly("tea");
        assertThat(admin().purgeQueue(name)).isOne();
        admin().deleteQueue(name);
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> session().unsubscribe("audit"));
    }

    @Everywhere
    void aBadOrHugeSelectorIsRefusedAtCreationOrWorksAndPublishersNeverNotice() throws Exception {
        String deep = "(".repeat(5_000) + "name = 'tea'" + ")".repeat(5_000);
        String wide = "name = 'x' OR ".repeat(10_000) + "name = 'tea'";
        assertThat(refused("BAD_SELECTOR", () -> session().createConsumer(topic("prices"), "a = 'x' AND ( OR )")))
                .isInstanceOf(InvalidSelectorException.class);
        List<MessageConsumer> accepted = new ArrayList<>(List.of(session().createConsumer(topic("prices"))));
        for (String selector : List.of(deep, wide)) {
            try {
                accepted.add(session().createConsumer(topic("prices"), selector));
            } catch (InvalidSelectorException tooLarge) {
                assertThat(tooLarge.getMessage()).hasSizeLessThan(1_000);
            }
        }

        publish("tea");

        assertThat(accepted).allSatisfy(consumer -> assertThat(drain(consumer)).hasSize(1));
    }
}
