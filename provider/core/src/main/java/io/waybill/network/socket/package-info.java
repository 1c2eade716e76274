/**
 * Frames over a Netty channel, for either end: batching, pausing, sharing, heartbeats and TLS. It uses the wire format
 * and settings. A socket's event loop owns its state, except the outbox, which any thread may fill, and the reader while a
 * waiting caller has it on lease.
 */
@NullMarked
package io.waybill.network.socket;

import org.jspecify.annotations.NullMarked;
