package io.waybill.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Where the examples keep their queues, database and transaction log. */
final class DataDirectory {
    private static final Path ROOT = Path.of("target", "data");

    private DataDirectory() {}

    /** Empties the directory, so that each run tells the same story, and points Narayana and Derby at it. */
    static void startAfresh() throws IOException {
        try (Stream<Path> files = Files.walk(Files.createDirectories(ROOT))) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
        Files.createDirectories(ROOT);
        System.setProperty("ObjectStoreEnvironmentBean.objectStoreDir", "target/data/narayana");
        System.setProperty("derby.system.home", "target/data/derby");
    }
}
