/**
 * The JMS API, implemented once over the protocol seam. Each session has one lock, in its {@code Line}, which guards
 * all of the session's state. Events take that lock on the channel's thread; application callbacks never run under it.
 */
@NullMarked
package io.waybill.jms;

import org.jspecify.annotations.NullMarked;
