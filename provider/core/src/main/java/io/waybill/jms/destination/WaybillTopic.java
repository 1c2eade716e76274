package io.waybill.jms.destination;

import io.waybill.message.Address;
import jakarta.jms.Topic;

/** A topic, or a pattern of topics to subscribe to. */
public final class WaybillTopic extends WaybillDestination implements Topic {
    private static final long serialVersionUID = 1L;

    WaybillTopic(Address address) {
        super(address);
    }

    @Override
    public String getTopicName() {
        return address().name();
    }
}
