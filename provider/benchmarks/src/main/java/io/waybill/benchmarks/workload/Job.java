package io.waybill.benchmarks.workload;

import java.nio.file.Path;

/**
 * What a workload is told about its run.
 *
 * @param directory the run's own directory, which holds the broker's data
 * @param launchedAtMs when this JVM was launched, by the wall clock
 * @param brokerPid the process that holds the broker, or 0 for this one
 * @param input a figure from an earlier run, for the rows that need one
 */
public record Job(Effort effort, Path directory, long launchedAtMs, long brokerPid, double input) {
    /** The user, and its password, in the row that authenticates. */
    public static final String USER = "bench";

    public static final String PASSWORD = "loopback-only";

    ProcessHandle broker() {
        return brokerPid == 0
                ? ProcessHandle.current()
                : ProcessHandle.of(brokerPid).orElseThrow();
    }

    double secondsSinceLaunch() {
        return (System.currentTimeMillis() - launchedAtMs) / 1e3;
    }
}
