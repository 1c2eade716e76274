package io.waybill.simulation;

import io.waybill.Msmq;
import io.waybill.QueueKind;
import io.waybill.QueueSettings;
import io.waybill.message.Address;
import io.waybill.protocol.Request;
import io.waybill.protocol.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A queue or durable subscription of one machine. Every machine has the same ones. */
record Place(Machine machine, String queue) {
    static final String PLAIN = "plain";
    static final String POISON = "poison";
    static final String SMALL = "small";
    static final String STRICT = "strict";
    static final String DOOMED = "doomed";
    static final String ACKNOWLEDGMENTS = "acknowledgments";
    static final String DEAD = "dead";
    static final String TOPIC = "events";
    static final String SUBSCRIPTION = "SUBSCRIPTION$;";
    static final String STEADY_SUBSCRIPTION = SUBSCRIPTION + "steady";
    static final String DOOMED_SUBSCRIPTION = SUBSCRIPTION + "doomed";
    static final String PLAIN_JOURNAL = PLAIN + ";JOURNAL";

    static final List<String> QUEUES = List.of(PLAIN, POISON, SMALL, STRICT, DOOMED);
    static final List<String> SUBSCRIPTIONS = List.of(STEADY_SUBSCRIPTION, DOOMED_SUBSCRIPTION);
    static final List<String> FOR_MAIL =
            Stream.concat(QUEUES.stream(), SUBSCRIPTIONS.stream()).toList();
    static final List<String> FOR_NEWS = List.of(
            ACKNOWLEDGMENTS, DEAD, PLAIN_JOURNAL, Msmq.SYSTEM_DEADLETTER, Msmq.SYSTEM_DEADXACT, Msmq.SYSTEM_JOURNAL);
    static final List<String> ALL =
            Stream.concat(FOR_MAIL.stream(), FOR_NEWS.stream()).toList();

    private static final QueueSettings PATIENT =
            QueueSettings.DEFAULTS.withMaxDeliveries(0).withBackoff(Duration.ofMillis(5));

    static final Map<String, QueueSettings> DECLARED = new TreeMap<>(Map.of(
            PLAIN, PATIENT.withJournal(true),
            POISON,
                    PATIENT.withMaxDeliveries(3)
                            .withImmediateDeliveries(1)
                            .withMaxWaiting(2)
                            .withDeadLetterExpired(true),
            SMALL, PATIENT.withMaxMessages(4),
            STRICT, PATIENT.withKind(QueueKind.TRANSACTIONAL),
            ACKNOWLEDGMENTS, PATIENT,
            DEAD, PATIENT));

    boolean holdsNews() {
        return FOR_NEWS.contains(queue);
    }

    Request open(int consumer, String selector, int prefetch) {
        return queue.startsWith(SUBSCRIPTION)
                ? new Request.OpenConsumer(
                        consumer,
                        Address.topic(TOPIC),
                        null,
                        new Subscription(queue.substring(SUBSCRIPTION.length()), true, true, false),
                        prefetch)
                : new Request.OpenConsumer(consumer, Address.queue(queue), selector, null, prefetch);
    }

    /** Returns its name in the history, which is also its address from another machine. */
    @Override
    public String toString() {
        return machine + "\\" + queue;
    }
}
