/**
 * What a server tells its watchers: readiness, Prometheus metrics, JMX beans and the history that the console draws. It
 * reads through {@link io.waybill.Admin}, on the threads of a {@link io.waybill.metrics.Monitor}; any thread may ask it.
 */
@NullMarked
package io.waybill.server.monitoring;

import org.jspecify.annotations.NullMarked;
