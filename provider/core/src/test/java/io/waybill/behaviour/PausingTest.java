package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.util.List;

class PausingTest extends Behaviour {
    @Everywhere
    void aPausedQueueTakesBackWhatWasPrefetchedAndHandsOutNothingUntilResumed() throws Exception {
        send("orders", numbers(5));
        MessageConsumer consumer = session().createConsumer(queue("orders"));
        next(consumer);
        next(consumer);

        admin().pauseQueue("orders");
        send("orders", "5");
        assertThat(consumer.receiveNoWait()).isNull();

        admin().resumeQueue("orders");
        List<Message> rest = drain(consumer);
        assertThat(texts(rest)).containsExactly("2", "3", "4", "5");
        assertThat(rest).allMatch(message -> deliveryCount(message) == 1);
    }

    @Everywhere(restarts = true)
    void aPauseAndTheAuditLogSurviveACrash() throws Exception {
        send("orders", "a", "b");
        admin().purgeQueue("orders");
        send("orders", "c");
        admin().pauseQueue("orders");
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> admin().pauseQueue("missing"));
        crash();

        assertThat(drain("orders")).isEmpty();
        admin().resumeQueue("orders");
        assertThat(texts(drain("orders"))).containsExactly("c");
        assertThat(admin().auditLog())
                .map(entry -> entry.action() + " " + entry.messages())
                .containsExactly("purge 'orders' 2", "pause 'orders' 0", "resume 'orders' 0");
    }
}
