/**
 * How each provider is configured, started and found in JNDI. Only this package uses a broker's own classes, and a JVM
 * loads those of one provider alone. It holds no state.
 */
@NullMarked
package io.waybill.benchmarks.provider;

import org.jspecify.annotations.NullMarked;
