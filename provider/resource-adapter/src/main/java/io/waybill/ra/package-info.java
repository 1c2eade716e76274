/**
 * The Jakarta Connectors adapter. It lends the client's XA sessions to a container's pools, and feeds message-driven
 * beans from the client's listeners. Its public classes are for the container, which may call them from any thread.
 */
@NullMarked
package io.waybill.ra;

import org.jspecify.annotations.NullMarked;
