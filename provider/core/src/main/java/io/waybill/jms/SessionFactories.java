package io.waybill.jms;

import io.waybill.error.ErrorCode;
import io.waybill.jms.destination.Destinations;
import io.waybill.jms.message.Messages;
import io.waybill.message.Address;
import io.waybill.protocol.Request;
import io.waybill.protocol.Subscription;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSender;
import jakarta.jms.QueueSession;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The half of a session that makes things: messages, destinations, producers, consumers and browsers. */
abstract class SessionFactories implements QueueSession, TopicSession {
    private final WaybillConnection connection;
    private final Domain domain;

    SessionFactories(WaybillConnection connection, Domain domain) {
        this.connection = connection;
        this.domain = domain;
    }

    abstract void checkOpen() throws JMSException;

    abstract Line line();

    abstract WaybillProducer producer(@Nullable Destination destination);

    abstract WaybillBrowser browser(jakarta.jms.Queue queue, @Nullable String selector) throws JMSException;

    abstract WaybillConsumer consumer(
            Destination destination, @Nullable String selector, @Nullable Subscription subscription)
            throws JMSException;

    private void check(Domain needed) throws JMSException {
        checkOpen();
        domain.require(needed);
    }

    private Messages openMessages() throws JMSException {
        checkOpen();
        return connection.messages();
    }

    static @Nullable String selectorOrNull(@Nullable String selector) {
        return selector == null || selector.isBlank() ? null : selector;
    }

    static String name(@Nullable String name, String what) throws JMSException {
        if (name == null) {
            throw new InvalidDestinationException(
                    "The " + what + "'s name is null.", ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.name());
        }
        return name;
    }

    @Override
    public Message createMessage() throws JMSException {
        return openMessages().message();
    }

    @Override
    public BytesMessage createBytesMessage() throws JMSException {
        return openMessages().bytes();
    }

    @Override
    public MapMessage createMapMessage() throws JMSException {
        return openMessages().map();
    }

    @Override
    public StreamMessage createStreamMessage() throws JMSException {
        return openMessages().stream();
    }

    @Override
    public ObjectMessage createObjectMessage() throws JMSException {
        return openMessages().object();
    }

    @Override
    public ObjectMessage createObjectMessage(@Nullable Serializable object) throws JMSException {
        ObjectMessage message = createObjectMessage();
        message.setObject(object);
        return message;
    }

    @Override
    public TextMessage createTextMessage() throws JMSException {
        return openMessages().text();
    }

    @Override
    public TextMessage createTextMessage(@Nullable String text) throws JMSException {
        TextMessage message = createTextMessage();
        message.setText(text);
        return message;
    }

    @Override
    public jakarta.jms.Queue createQueue(String name) throws JMSException {
        check(Domain.QUEUES);
        return (jakarta.jms.Queue) Destinations.of(Address.queue(name(name, "queue")));
    }

    @Override
    public Topic createTopic(String name) throws JMSException {
        check(Domain.TOPICS);
        return (Topic) Destinations.of(Address.topic(name(name, "topic")));
    }

    @Override
    public TemporaryQueue createTemporaryQueue() throws JMSException {
        check(Domain.QUEUES);
        return (TemporaryQueue) connection.createTemporary(Address.Kind.TEMPORARY_QUEUE);
    }

    @Override
    public TemporaryTopic createTemporaryTopic() throws JMSException {
        check(Domain.TOPICS);
        return (TemporaryTopic) connection.createTemporary(Address.Kind.TEMPORARY_TOPIC);
    }

    @Override
    public WaybillProducer createProducer(@Nullable Destination destination) throws JMSException {
        checkOpen();
        if (destination != null) {
            Address address = Destinations.addressOf(destination);
            if (!line().link.isKnownGood(address)) {
                line().call(new Request.CheckDestination(address));
            }
        }
        return producer(destination);
    }

    @Override
    public QueueSender createSender(jakarta.jms.@Nullable Queue queue) throws JMSException {
        return createProducer(queue);
    }

    @Override
    public TopicPublisher createPublisher(@Nullable Topic topic) throws JMSException {
        return createProducer(topic);
    }

    @Override
    public WaybillConsumer createConsumer(Destination destination) throws JMSException {
        return createConsumer(destination, null, false);
    }

    @Override
    public WaybillConsumer createConsumer(Destination destination, @Nullable String selector) throws JMSException {
        return createConsumer(destination, selector, false);
    }

    @Override
    public WaybillConsumer createConsumer(Destination destination, @Nullable String selector, boolean noLocal)
            throws JMSException {
        checkOpen();
        return consumer(destination, selectorOrNull(selector), plainSubscription(destination, noLocal));
    }

    static @Nullable Subscription plainSubscription(Destination destination, boolean noLocal) throws JMSException {
        return Destinations.addressOf(destination).isTopic() ? new Subscription(null, false, false, noLocal) : null;
    }

    @Override
    public QueueReceiver createReceiver(jakarta.jms.Queue queue) throws JMSException {
        return createConsumer(queue);
    }

    @Override
    public QueueReceiver createReceiver(jakarta.jms.Queue queue, @Nullable String selector) throws JMSException {
        return createConsumer(queue, selector);
    }

    @Override
    public TopicSubscriber createSubscriber(Topic topic) throws JMSException {
        return createConsumer(topic);
    }

    @Override
    public TopicSubscriber createSubscriber(Topic topic, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return createConsumer(topic, selector, noLocal);
    }

    private WaybillConsumer subscribe(
            Topic topic, String name, @Nullable String selector, boolean durable, boolean shared, boolean noLocal)
            throws JMSException {
        check(Domain.TOPICS);
        return consumer(
                topic,
                selectorOrNull(selector),
                new Subscription(name(name, "subscription"), durable, shared, noLocal));
    }

    @Override
    public TopicSubscriber createDurableSubscriber(Topic topic, String name) throws JMSException {
        return createDurableSubscriber(topic, name, null, false);
    }

    @Override
    public TopicSubscriber createDurableSubscriber(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return subscribe(topic, name, selector, true, false, noLocal);
    }

    @Override
    public MessageConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
        return createDurableSubscriber(topic, name);
    }

    @Override
    public MessageConsumer createDurableConsumer(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return createDurableSubscriber(topic, name, selector, noLocal);
    }

    @Override
    public MessageConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
        return createSharedConsumer(topic, name, null);
    }

    @Override
    public MessageConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector)
            throws JMSException {
        return subscribe(topic, name, selector, false, true, false);
    }

    @Override
    public MessageConsumer createSharedDurableConsumer(Topic topic, String name) throws JMSException {
        return createSharedDurableConsumer(topic, name, null);
    }

    @Override
    public MessageConsumer createSharedDurableConsumer(Topic topic, String name, @Nullable String selector)
            throws JMSException {
        return subscribe(topic, name, selector, true, true, false);
    }

    @Override
    public void unsubscribe(String name) throws JMSException {
        check(Domain.TOPICS);
        line().call(new Request.Unsubscribe(name(name, "subscription")));
    }

    @Override
    public QueueBrowser createBrowser(jakarta.jms.Queue queue) throws JMSException {
        return createBrowser(queue, null);
    }

    @Override
    public QueueBrowser createBrowser(jakarta.jms.Queue queue, @Nullable String selector) throws JMSException {
        check(Domain.QUEUES);
        return browser(queue, selectorOrNull(selector));
    }
}
