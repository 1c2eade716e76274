package io.waybill.jms.message;

import io.waybill.message.Head;
import io.waybill.message.Past;
import io.waybill.message.Requests;
import org.jspecify.annotations.Nullable;

/**
 * A message encoded for sending.
 *
 * @param requests {@link Requests#NONE} itself if the sender asked for nothing
 * @param past null unless the message is being imported
 */
@SuppressWarnings("ArrayRecordComponent")
public record Outgoing(
        Head head, byte[] body, Requests requests, @Nullable Past past) {}
