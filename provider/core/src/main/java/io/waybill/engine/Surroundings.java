package io.waybill.engine;

import io.waybill.security.Rights;
import io.waybill.store.Store;
import java.time.InstantSource;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * All that the engine takes from outside, so that a test can stand in for any of it.
 *
 * @param clock the time of day, for the timers of messages and transactions
 * @param uptimeMs a clock that never jumps, for the engine's own short waits
 * @param owner runs a task as the engine's owner; it may be called from any thread
 */
public record Surroundings(
        Store store,
        Rights rights,
        InstantSource clock,
        LongSupplier uptimeMs,
        Supplier<UUID> random,
        Executor owner) {}
