/**
 * The bytes on the wire, as docs/wire-format.md specifies them. It uses the protocol and the codec, and no socket.
 * Frames are immutable; a reader belongs to one thread.
 */
@NullMarked
package io.waybill.network.wire;

import org.jspecify.annotations.NullMarked;
