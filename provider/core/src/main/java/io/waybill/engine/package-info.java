/**
 * The queue manager's logic: routing, delivery, transactions and fates. It uses the protocol's records and the store's
 * contract, and no JMS, socket or file type. One thread at a time owns all of it, through {@link
 * io.waybill.engine.Engine}; it takes no lock and never blocks.
 */
@NullMarked
package io.waybill.engine;

import org.jspecify.annotations.NullMarked;
