/**
 * Moves messages into a queue as they were elsewhere: in an export file, or in another JMS provider. It uses the core's
 * message encoding and {@link io.waybill.jms.Verbatim}. All of it runs on the calling thread; only counts may be read
 * from another.
 */
@NullMarked
package io.waybill.server.transfer;

import org.jspecify.annotations.NullMarked;
