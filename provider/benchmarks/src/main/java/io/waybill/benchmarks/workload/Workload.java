package io.waybill.benchmarks.workload;

/** The work of one run. It throws unless everything that it sent arrived. */
public interface Workload {
    Outcome run(Trial trial) throws Exception;
}
