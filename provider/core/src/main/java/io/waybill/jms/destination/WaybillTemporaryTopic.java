package io.waybill.jms.destination;

import io.waybill.message.Address;
import jakarta.jms.JMSException;
import jakarta.jms.TemporaryTopic;
import org.jspecify.annotations.Nullable;

/** A topic that ends with the connection that made it. */
public final class WaybillTemporaryTopic extends WaybillDestination implements TemporaryTopic {
    private static final long serialVersionUID = 1L;

    private final transient Destinations.@Nullable Owner owner;

    WaybillTemporaryTopic(Address address, Destinations.@Nullable Owner owner) {
        super(address);
        this.owner = owner;
    }

    @Override
    public String getTopicName() {
        return address().name();
    }

    @Override
    public void delete() throws JMSException {
        deleteThrough(owner);
    }
}
