package io.waybill.security.rights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Msmq;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReceiveRightTest extends RightsFixture {
    @Test
    void noOtherRightStandsInForConsumingOrBrowsing() throws JMSException {
        send(root, "open");
        for (String user : List.of("nobody", "sender", "keeper", "bridge")) {
            Session session = session(user);
            assertDenied(() -> receive(session, "open"));
            assertDenied(() -> receive(session, ".\\private$\\OPEN"));
            assertDenied(() -> browse(session, "open"));
        }
        assertThat(browse(session("reader"), "open")).isTrue();
        assertThat(receive(session("reader"), "open").getJMSRedelivered()).isFalse();
    }

    @Test
    void everyKindOfSubscriptionNeedsTheRight() throws JMSException {
        Connection connection = closing(factory("reader").createConnection());
        connection.setClientID("till");
        Session session = connection.createSession();
        Topic topic = session.createTopic("secret");
        assertDenied(() -> session.createConsumer(topic));
        assertDenied(() -> session.createSharedConsumer(topic, "shared"));
        assertDenied(() -> session.createDurableConsumer(topic, "durable"));
        assertDenied(() -> session.createSharedDurableConsumer(topic, "both"));
        assertThat(listedFor("root")).noneMatch(name -> name.startsWith("SUBSCRIPTION$"));
    }

    @Test
    void aWildcardThatCouldMatchAForbiddenTopicIsRefused() throws JMSException {
        Session branch = session("branch");
        assertDenied(() -> branch.createConsumer(branch.createTopic("#")));
        assertDenied(() -> branch.createConsumer(branch.createTopic("news.#")));
        assertDenied(() -> branch.createConsumer(branch.createTopic("*.local")));
        branch.createConsumer(branch.createTopic("news.#.local")).close();
        MessageConsumer consumer = branch.createConsumer(branch.createTopic("news.>"));

        send(root, root.createTopic("news"));
        send(root, root.createTopic("news.local"));

        assertThat(receive(consumer).getJMSDestination()).isEqualTo(root.createTopic("news.local"));
        assertThat(consumer.receiveNoWait()).isNull();
    }

    @Test
    void anotherUsersWildcardSubscriptionIsNoWayToAForbiddenTopic() throws JMSException {
        Topic wildcard = root.createTopic("news.#");
        root.createSharedDurableConsumer(wildcard, "audit").close();
        send(root, root.createTopic("news"));

        Session branch = session("branch");
        assertDenied(() -> branch.createSharedDurableConsumer(wildcard, "audit"));
        assertDenied(() -> browse(branch, "SUBSCRIPTION$;audit"));
        assertDenied(() -> branch.unsubscribe("audit"));
        assertThat(depth("SUBSCRIPTION$;audit")).isOne();
    }

    @Test
    void askingForAForbiddenJournalDoesNotMakeOne() throws JMSException {
        assertDenied(() -> browse(session("reader"), "secret;JOURNAL"));
        assertThat(listedFor("root")).doesNotContain("secret;JOURNAL");
    }

    @Test
    void aSubscriptionToAForbiddenTopicCannotBeJoinedReplacedOrRemoved() throws JMSException {
        Topic secret = root.createTopic("secret");
        root.createSharedDurableConsumer(secret, "audit").close();
        send(root, secret);
        String queue = listedFor("root").stream()
                .filter(name -> name.startsWith("SUBSCRIPTION$"))
                .findAny()
                .orElseThrow();

        Session worker = session("creator");
        assertDenied(() -> worker.createSharedDurableConsumer(secret, "audit"));
        assertDenied(() -> worker.createSharedDurableConsumer(worker.createTopic("open"), "audit"));
        assertDenied(() -> worker.unsubscribe("audit"));
        assertThatThrownBy(() -> receive(worker, queue)).isInstanceOf(JMSException.class);
        assertThatThrownBy(() -> browse(worker, queue)).isInstanceOf(JMSException.class);
        assertDenied(() -> admin("keeper").purgeQueue(queue));
        assertDenied(() -> admin("keeper").deleteQueue(queue));

        assertThat(listedFor("keeper")).doesNotContain(queue);
        assertThat(depth(queue)).isOne();
    }

    @Test
    void aDurableSubscriptionTakesTheRightToCreateAndThenOnlyToReceive() throws JMSException {
        Session reader = session("reader");
        Topic topic = reader.createTopic("open");
        assertDenied(() -> reader.createSharedDurableConsumer(topic, "mine"));
        session("creator").createSharedDurableConsumer(topic, "mine").close();
        MessageConsumer consumer = reader.createSharedDurableConsumer(topic, "mine");
        send(session("sender"), root.createTopic("open"));
        assertThat(receive(consumer).getStringProperty("JMSXUserID")).isEqualTo("sender");
        consumer.close();
        reader.unsubscribe("mine");
        assertThat(listedFor("root")).noneMatch(name -> name.startsWith("SUBSCRIPTION$"));
    }

    @Test
    void systemQueuesAndJournalsAreReadByTheirOwnNames() throws JMSException {
        send(root, "open", Msmq.JOURNAL, Msmq.JOURNAL_COPY);
        receive(root, "open");
        for (String name : List.of(Msmq.SYSTEM_DEADLETTER, "system$;deadxact", Msmq.SYSTEM_JOURNAL, "secret;JOURNAL")) {
            assertDenied(() -> receive(session("reader"), name));
            assertDenied(() -> browse(session("reader"), name));
        }
        Session auditor = session("auditor");
        assertDenied(() -> receive(auditor, "open"));
        assertThat(browse(auditor, "system$;deadxact")).isFalse();
        assertThat(receive(auditor, "open;journal").getBody(String.class)).isEqualTo("payload");
    }

    @Test
    void aTemporaryQueueNeedsNoRightAndOnlyItsConnectionReadsIt() throws JMSException {
        Session owner = session("nobody");
        TemporaryQueue replies = owner.createTemporaryQueue();
        send(session("reader"), replies);

        for (Session other : List.of(root, session("nobody"))) {
            assertThatThrownBy(() -> other.createConsumer(replies)).isInstanceOf(JMSException.class);
            assertThatThrownBy(
                            () -> other.createBrowser(replies).getEnumeration().hasMoreElements())
                    .isInstanceOf(JMSException.class);
            assertThatThrownBy(() -> other.createConsumer(other.createQueue(replies.getQueueName())))
                    .isInstanceOf(JMSException.class);
            assertThatThrownBy(() -> browse(other, replies.getQueueName())).isInstanceOf(JMSException.class);
        }
        assertThatThrownBy(() -> admin("keeper").purgeQueue(replies.getQueueName()))
                .isInstanceOf(JMSException.class);
        assertThat(receive(owner.createConsumer(replies)).getStringProperty("JMSXUserID"))
                .isEqualTo("reader");
    }

    @Test
    void onlyItsConnectionSubscribesToATemporaryTopic() throws JMSException {
        Session owner = session("nobody");
        TemporaryTopic topic = owner.createTemporaryTopic();
        MessageConsumer own = owner.createConsumer(topic);
        assertThatThrownBy(() -> root.createConsumer(topic)).isInstanceOf(JMSException.class);
        MessageConsumer everything = root.createConsumer(root.createTopic("#"));

        send(owner, topic);

        receive(own);
        assertThat(everything.receiveNoWait()).isNull();
    }
}
