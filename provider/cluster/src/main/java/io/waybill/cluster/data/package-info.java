/**
 * A node's data directory: who it is, its H2 file, how far that reaches into the log, and copies of it for other nodes.
 * It does not use Ratis. Its public types are safe for several threads.
 */
@NullMarked
package io.waybill.cluster.data;

import org.jspecify.annotations.NullMarked;
