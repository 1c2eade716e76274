package io.waybill.store;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Tells whether anything in a directory was touched. */
public final class Fingerprint {
    private Fingerprint() {}

    /** Returns a hash of each file's content, by its name. */
    public static Map<String, Integer> of(Path directory) throws IOException {
        Map<String, Integer> hashes = new TreeMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                hashes.put(file.getFileName().toString(), Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
        return hashes;
    }
}
