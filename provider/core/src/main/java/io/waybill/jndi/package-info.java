/** Finds connection factories and destinations through JNDI. Nothing here connects to a queue manager. */
@NullMarked
package io.waybill.jndi;

import org.jspecify.annotations.NullMarked;
