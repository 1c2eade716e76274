package io.waybill.jms.destination;

import io.waybill.message.Address;
import jakarta.jms.JMSException;
import jakarta.jms.TemporaryQueue;
import org.jspecify.annotations.Nullable;

/** A queue that ends with the connection that made it. */
public final class WaybillTemporaryQueue extends WaybillDestination implements TemporaryQueue {
    private static final long serialVersionUID = 1L;

    private final transient Destinations.@Nullable Owner owner;

    WaybillTemporaryQueue(Address address, Destinations.@Nullable Owner owner) {
        super(address);
        this.owner = owner;
    }

    @Override
    public String getQueueName() {
        return address().name();
    }

    @Override
    public void delete() throws JMSException {
        deleteThrough(owner);
    }
}
