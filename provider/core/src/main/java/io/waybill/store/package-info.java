/**
 * Keeps what the engine decided. This package is the contract, and names no file type; {@code store.h2} and
 * {@code store.log} fulfil it. Its records are immutable and cross between the engine's and the store's threads.
 */
@NullMarked
package io.waybill.store;

import org.jspecify.annotations.NullMarked;
