package io.waybill.jms.destination;

import io.waybill.message.Address;
import jakarta.jms.Queue;

/** A queue, a list of queues, or a queue at another queue manager. */
public final class WaybillQueue extends WaybillDestination implements Queue {
    private static final long serialVersionUID = 1L;

    WaybillQueue(Address address) {
        super(address);
    }

    @Override
    public String getQueueName() {
        return address().name();
    }
}
