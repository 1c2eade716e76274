/**
 * Waybill's public API. Start at {@link io.waybill.WaybillConnectionFactory}; {@link io.waybill.Msmq} names the
 * properties that ask for acknowledgments and dead letters.
 */
@NullMarked
package io.waybill;

import org.jspecify.annotations.NullMarked;
