/**
 * The client's end: dialling, and a channel that outlives its sockets. It uses sockets and the protocol. Each channel
 * has one event loop, which makes its callbacks unless a waiting caller reads for it. Its lock guards what senders
 * share with that loop.
 */
@NullMarked
package io.waybill.network.client;

import org.jspecify.annotations.NullMarked;
