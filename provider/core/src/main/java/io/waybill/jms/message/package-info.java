/**
 * The JMS message types, and their conversion to and from the bytes that the queue manager holds. A message belongs to
 * one thread at a time. The arrays that it receives or hands out for sending are shared, and are never written to.
 */
@NullMarked
package io.waybill.jms.message;

import org.jspecify.annotations.NullMarked;
