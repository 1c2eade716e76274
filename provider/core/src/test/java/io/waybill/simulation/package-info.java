/**
 * Runs the real engine, commit log and H2 store from a seed, over a fake clock, disk and network, all on the caller's
 * thread. {@code Simulation} is one run: {@code Application}s and an {@code Operator} use each {@code Machine} while its
 * {@code Misfortune} strikes, and {@code io.waybill.history} judges what they saw.
 */
package io.waybill.simulation;
