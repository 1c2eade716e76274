package io.waybill.jms.destination;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.message.Address;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import org.jspecify.annotations.Nullable;

/** Converts between addresses and JMS destinations. */
public final class Destinations {
    /** The connection that made a temporary destination. */
    public interface Owner {
        void deleteTemporary(Address address) throws JMSException;
    }

    private Destinations() {}

    /** Returns the destination at {@code address}. A temporary one has no owner, and so cannot be deleted. */
    public static Destination of(Address address) {
        return create(address, null);
    }

    public static Destination temporary(Address address, Owner owner) {
        return create(address, owner);
    }

    /** Returns the address of one of Waybill's destinations, or of another provider's queue or topic by its name. */
    public static Address addressOf(@Nullable Destination destination) throws JMSException {
        if (destination instanceof WaybillDestination own) {
            return own.address();
        } else if (destination instanceof Queue queue && queue.getQueueName() != null) {
            return Address.queue(queue.getQueueName());
        } else if (destination instanceof Topic topic && topic.getTopicName() != null) {
            return Address.topic(topic.getTopicName());
        }
        String problem = destination == null
                ? "The destination is null"
                : "A " + destination.getClass().getName() + " is neither a queue nor a topic with a name";
        throw JmsErrors.translate(new Refusal(ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME, problem));
    }

    private static Destination create(Address address, @Nullable Owner owner) {
        return switch (address.kind()) {
            case QUEUE -> new WaybillQueue(address);
            case TOPIC -> new WaybillTopic(address);
            case TEMPORARY_QUEUE -> new WaybillTemporaryQueue(address, owner);
            case TEMPORARY_TOPIC -> new WaybillTemporaryTopic(address, owner);
        };
    }
}
