/**
 * A queue manager's figures, read through {@link io.waybill.Admin}. {@link io.waybill.metrics.WaybillMetrics} is public
 * API and needs Micrometer, an optional dependency; the rest is for the server. Readings are taken on daemon threads.
 */
@NullMarked
package io.waybill.metrics;

import org.jspecify.annotations.NullMarked;
