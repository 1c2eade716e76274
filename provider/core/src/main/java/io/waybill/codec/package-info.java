/** The primitive encodings that messages, the log, H2 and the wire share. An instance belongs to one thread. */
@NullMarked
package io.waybill.codec;

import org.jspecify.annotations.NullMarked;
