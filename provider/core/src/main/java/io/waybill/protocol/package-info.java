/**
 * The one seam between a client and a queue manager: requests, their replies, and events. It has an in-process and a
 * network form. It uses messages and errors, and knows neither JMS nor the engine. Its records are immutable.
 */
@NullMarked
package io.waybill.protocol;

import org.jspecify.annotations.NullMarked;
