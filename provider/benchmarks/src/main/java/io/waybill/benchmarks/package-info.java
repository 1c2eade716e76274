/**
 * Chooses runs, starts fresh JVMs for each and prints the table. It uses the packages below it and no class of any
 * provider. The main thread owns its state.
 */
@NullMarked
package io.waybill.benchmarks;

import org.jspecify.annotations.NullMarked;
