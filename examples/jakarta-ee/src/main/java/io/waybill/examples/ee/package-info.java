/** An order desk and a warehouse, for a Jakarta EE server. They use the standard API alone, on the server's threads. */
@NullMarked
package io.waybill.examples.ee;

import org.jspecify.annotations.NullMarked;
