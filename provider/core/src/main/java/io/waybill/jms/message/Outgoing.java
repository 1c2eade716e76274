package io.waybill.jms.message;

import io.waybill.message.Head;
import io.waybill.message.Requests;

/** A message encoded for sending. {@code requests} is {@link Requests#NONE} itself if the sender asked for nothing. */
@SuppressWarnings("ArrayRecordComponent")
public record Outgoing(Head head, byte[] body, Requests requests) {}
