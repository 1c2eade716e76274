package io.waybill.jms;

import jakarta.jms.JMSException;

/** Which of JMS's three sets of interfaces a connection or session was made through. */
public enum Domain {
    ANY,
    QUEUES,
    TOPICS;

    /** Refuses a method of {@code needed} on an object made for the other domain. */
    void require(Domain needed) throws JMSException {
        if (this != ANY && this != needed) {
            throw Rules.illegal("This was made through the " + (this == QUEUES ? "queue" : "topic")
                    + " interfaces, which do not have that method. Use a plain Connection and Session.");
        }
    }
}
