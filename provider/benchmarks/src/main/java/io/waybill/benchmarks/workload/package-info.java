/**
 * What is timed, written against JMS and JNDI alone (and Narayana, for one row). Each session belongs to one thread;
 * threads meet only in a trial and its ledgers.
 */
@NullMarked
package io.waybill.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
