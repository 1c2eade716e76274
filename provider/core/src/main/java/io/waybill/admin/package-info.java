/**
 * What {@link io.waybill.Admin} takes and returns. This package is public API. Its values are immutable, and their times
 * are on the queue manager's clock.
 */
@NullMarked
package io.waybill.admin;

import org.jspecify.annotations.NullMarked;
