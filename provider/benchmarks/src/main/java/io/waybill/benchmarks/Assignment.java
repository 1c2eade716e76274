package io.waybill.benchmarks;

import io.waybill.benchmarks.provider.Provider;
import io.waybill.benchmarks.provider.Setup;
import io.waybill.benchmarks.provider.Setup.Need;
import io.waybill.benchmarks.workload.Effort;
import io.waybill.benchmarks.workload.Job;
import io.waybill.benchmarks.workload.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.StringTokenizer;
import java.util.stream.Stream;

/** What a child JVM is to do. It travels as arguments, so that the child loads no parser. */
record Assignment(Part part, Row row, Provider provider, Setup setup, Job job) {
    /** A JVM's part in a trial. */
    enum Part {
        BROKER,
        PRELUDE,
        CLIENT
    }

    List<String> toArguments() {
        Effort effort = job.effort();
        return Stream.<Object>of(
                        part,
                        row,
                        provider,
                        setup.data(),
                        setup.ports(),
                        setup.member(),
                        setup.need(),
                        setup.keyStore(),
                        effort.warmUpMs(),
                        effort.measureMs(),
                        effort.patienceMs(),
                        effort.bodyBytes(),
                        effort.window(),
                        effort.scale(),
                        job.directory(),
                        job.launchedAtMs(),
                        job.brokerPid(),
                        job.input())
                .map(String::valueOf)
                .toList();
    }

    static Assignment parse(String[] arguments) {
        Iterator<String> next = Arrays.asList(arguments).iterator();
        Part part = Part.valueOf(next.next());
        Row row = Row.valueOf(next.next());
        Provider provider = Provider.valueOf(next.next());
        Setup setup = new Setup(
                Path.of(next.next()),
                ports(next.next()),
                Integer.parseInt(next.next()),
                Need.valueOf(next.next()),
                Path.of(next.next()));
        Effort effort = new Effort(
                Long.parseLong(next.next()),
                Long.parseLong(next.next()),
                Long.parseLong(next.next()),
                Integer.parseInt(next.next()),
                Integer.parseInt(next.next()),
                Double.parseDouble(next.next()));
        Job job = new Job(
                effort,
                Path.of(next.next()),
                Long.parseLong(next.next()),
                Long.parseLong(next.next()),
                Double.parseDouble(next.next()));
        return new Assignment(part, row, provider, setup, job);
    }

    private static List<Integer> ports(String printedList) {
        List<Integer> ports = new ArrayList<>();
        for (StringTokenizer numbers = new StringTokenizer(printedList, "[, ]"); numbers.hasMoreTokens(); ) {
            ports.add(Integer.valueOf(numbers.nextToken()));
        }
        return ports;
    }
}
