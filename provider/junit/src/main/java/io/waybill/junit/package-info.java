/** A queue manager for an application's own tests: see {@link io.waybill.junit.WaybillTest}. */
@NullMarked
package io.waybill.junit;

import org.jspecify.annotations.NullMarked;
