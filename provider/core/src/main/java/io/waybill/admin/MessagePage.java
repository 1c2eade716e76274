package io.waybill.admin;

import jakarta.jms.Message;
import java.util.List;

/**
 * Some of a queue's messages, in the order of delivery, with delayed ones last.
 *
 * @param next the position to ask for next, or -1 at the end. A selector that matches little may give a page that is
 *     short or empty and yet not the last
 * @param examined about how many messages were looked at for this page
 */
public record MessagePage(List<Item> items, long next, long examined) {
    /**
     * One message.
     *
     * @param message read-only
     * @param bodyOmitted whether the body is over 1 MiB, so that {@code message} has only headers and properties. A JMS
     *     browser reads such a body
     */
    public record Item(Sighting sighting, Message message, boolean bodyOmitted) {}
}
