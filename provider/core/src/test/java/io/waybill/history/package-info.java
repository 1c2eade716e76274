/**
 * Records what applications did and saw, and holds it against a plain model of the promises. It knows nothing of how
 * the history came about, and uses only Waybill's public constants. Start at {@code History}.
 */
@NullMarked
package io.waybill.history;

import org.jspecify.annotations.NullMarked;
