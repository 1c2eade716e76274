package io.waybill.ra;

import jakarta.jms.JMSException;
import jakarta.jms.Topic;

/** A topic that a container binds in JNDI. */
public final class AdministeredTopic extends AdministeredDestination implements Topic {
    private static final long serialVersionUID = 1L;

    @Override
    public String getTopicName() throws JMSException {
        return requireName();
    }
}
