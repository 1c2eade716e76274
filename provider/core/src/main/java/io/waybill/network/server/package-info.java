/**
 * The server's end: admits clients, and bounds what each may cost. It uses sockets, users and the protocol. A
 * connection's event loop owns its state; answers and events reach its outbox from any thread.
 */
@NullMarked
package io.waybill.network.server;

import org.jspecify.annotations.NullMarked;
