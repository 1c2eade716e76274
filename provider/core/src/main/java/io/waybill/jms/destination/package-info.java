/** JMS destinations: immutable views of an address. The queue manager, not this package, checks their names. */
@NullMarked
package io.waybill.jms.destination;

import org.jspecify.annotations.NullMarked;
