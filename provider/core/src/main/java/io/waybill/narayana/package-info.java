/**
 * JMS in Narayana's transactions: see {@link io.waybill.narayana.NarayanaConnectionFactory}. It is built on the
 * client's XA sessions, and is the only package that needs Narayana.
 *
 * <p>An application holds handles, which are proxies for pooled connections and sessions. Narayana calls in from any
 * thread, so the pool and each pooled session guard their own state, and neither calls Narayana under its lock.
 */
@NullMarked
package io.waybill.narayana;

import org.jspecify.annotations.NullMarked;
