/**
 * All that touches Apache Ratis: its settings, its state machine and its transport. Ratis calls in on threads of its
 * own, and the public types are safe for several threads.
 */
@NullMarked
package io.waybill.cluster.raft;

import org.jspecify.annotations.NullMarked;
