/**
 * Calls between nodes, over blocking sockets with or without TLS. It knows nothing of what they mean. Its public types
 * are safe for several threads.
 */
@NullMarked
package io.waybill.cluster.wire;

import org.jspecify.annotations.NullMarked;
