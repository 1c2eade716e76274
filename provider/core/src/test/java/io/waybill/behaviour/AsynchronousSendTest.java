package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Sends with a {@link CompletionListener}. */
class AsynchronousSendTest extends Behaviour {
    private final List<String> heard = new CopyOnWriteArrayList<>();

    private CompletionListener completing(Handler handler) {
        return new CompletionListener() {
            @Override
            public void onCompletion(Message message) {
                listener(handler).onMessage(message);
            }

            @Override
            public void onException(Message message, Exception failure) {
                heard.add(((JMSException) failure).getErrorCode());
            }
        };
    }

    private CompletionListener noting() {
        return completing(message -> heard.add(message.getJMSCorrelationID()));
    }

    private Message numbered(String number, int size) throws JMSException {
        Message message = session().createTextMessage("x".repeat(size));
        message.setJMSCorrelationID(number);
        return message;
    }

    @Everywhere
    void listenersAreCalledAndMessagesArriveInTheOrderOfSendingAndCloseWaitsForThem() throws Exception {
        List<String> asynchronous = new ArrayList<>();
        try (Session session = session(Session.AUTO_ACKNOWLEDGE)) {
            MessageProducer producer = session.createProducer(queue("orders"));
            for (int i = 0; i < 300; i++) {
                producer.setDeliveryMode(i % 3 == 0 ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
                Message message = numbered("" + i, i == 151 ? 1_200_000 : 10);
                if (i % 50 == 0 || i % 50 == 2) {
                    producer.send(message);
                } else {
                    asynchronous.add("" + i);
                    producer.send(message, noting());
                }
            }
        }

        assertThat(heard).isEqualTo(asynchronous);
        assertThat(drain("orders")).map(Message::getJMSCorrelationID).isEqualTo(numbers(300));
    }

    @Everywhere
    void aRefusalReachesTheListenerInItsTurn() throws Exception {
        start("queue.small.maxMessages=1");

        try (MessageProducer producer = session().createProducer(null)) {
            producer.send(queue("small"), numbered("fits", 1), noting());
            producer.send(queue("small"), numbered("too many", 1), noting());
            producer.send(queue("other"), numbered("elsewhere", 1), noting());
        }

        assertThat(heard).containsExactly("fits", "MQ_ERROR_INSUFFICIENT_RESOURCES", "elsewhere");
    }

    @Everywhere
    void commitWaitsForTheListenersAndLeavesOutARefusedSend() throws Exception {
        start("queue.loose.kind=nontransactional");
        Session session = transacted();
        MessageProducer producer = session.createProducer(null);
        producer.send(queue("orders"), numbered("first", 1), noting());
        producer.send(queue("loose"), numbered("refused", 1), noting());
        producer.send(queue("orders"), numbered("second", 1), noting());

        session.commit();

        assertThat(heard).containsExactly("first", "MQ_ERROR_TRANSACTION_USAGE", "second");
        assertThat(depth("orders")).isEqualTo(2);
    }

    @Everywhere(restarts = true)
    void aCompletedSendIsDurable() throws Exception {
        MessageProducer producer = session().createProducer(queue("orders"));
        for (String number : numbers(500)) {
            producer.send(numbered(number, 10), noting());
        }
        eventually(() -> assertThat(heard).isNotEmpty());

        crash();

        assertThat(heard).hasSize(500);
        heard.retainAll(numbers(500));
        assertThat(drain("orders"))
                .map(Message::getJMSCorrelationID)
                .containsAll(heard)
                .doesNotHaveDuplicates();
    }

    @Everywhere
    void aListenerRunsOnAnotherThreadAndMayNotCloseOrCommitItsOwnSession() throws Exception {
        Session session = transacted();
        MessageProducer producer = session.createProducer(queue("orders"));
        CompletableFuture<Thread> caller = new CompletableFuture<>();

        producer.send(numbered("order", 1), completing(message -> {
            for (AutoCloseable call :
                    List.<AutoCloseable>of(producer, session, connection(), session::commit, session::rollback)) {
                refused("ILLEGAL_STATE", call::close);
            }
            caller.complete(Thread.currentThread());
        }));

        assertThat(result(caller)).isNotEqualTo(Thread.currentThread());
    }
}
