/**
 * Frames over a Netty channel, for either end: batching, pausing, heartbeats and TLS. It uses the wire format and
 * settings. A socket's event loop owns its state, except the outbox, which any thread may fill.
 */
@NullMarked
package io.waybill.network.socket;

import org.jspecify.annotations.NullMarked;
