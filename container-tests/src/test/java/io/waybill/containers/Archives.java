package io.waybill.containers;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** The files that are deployed, and the servers' own. */
final class Archives {
    static final Path WORK = Path.of("target").toAbsolutePath();
    /** Where the build puts what it has fetched and packaged for these tests. */
    static final Path GIVEN = WORK.resolve("given");

    static final Path SET_UP =
            Path.of("../examples/jakarta-ee/servers").toAbsolutePath().normalize();
    static final Path CLASSES = WORK.resolve("test-classes");

    private Archives() {}

    /** Unpacks a server afresh, without the zip's top directory. */
    static Path unpack(String name) throws IOException {
        Path home = WORK.resolve(name);
        delete(home);
        try (InputStream file = new BufferedInputStream(Files.newInputStream(GIVEN.resolve(name + ".zip")));
                ZipInputStream zip = new ZipInputStream(file)) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                Path path = home.resolve(
                                entry.getName().substring(entry.getName().indexOf('/') + 1))
                        .normalize();
                if (!path.startsWith(home)) {
                    throw new IOException(entry.getName() + " lies outside the server's directory.");
                }
                Files.createDirectories(entry.isDirectory() ? path : path.getParent());
                if (!entry.isDirectory()) {
                    Files.copy(zip, path);
                    path.toFile().setExecutable(path.getParent().endsWith("bin"));
                }
            }
        }
        return home;
    }

    /** WildFly makes the objects that an application defines with that application's class loader. */
    static Path probe() throws IOException {
        return war("probe", "Dependencies: deployment.waybill-ra.rar");
    }

    /** Packs the classes and descriptors of one package of these tests as NAME.war. */
    static Path war(String name, String... manifest) throws IOException {
        Path war = WORK.resolve(name + ".war");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(war));
                Stream<Path> classes =
                        Files.list(CLASSES.resolve("io/waybill/containers").resolve(name))) {
            zip.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
            zip.write(
                    ("Manifest-Version: 1.0\n" + String.join("\n", manifest) + "\n").getBytes(StandardCharsets.UTF_8));
            zip.putNextEntry(new ZipEntry("WEB-INF/beans.xml"));
            zip.write("<beans xmlns='https://jakarta.ee/xml/ns/jakartaee' version='4.0' bean-discovery-mode='all'/>"
                    .getBytes(StandardCharsets.UTF_8));
            for (Path file : classes.toList()) {
                boolean descriptor = file.toString().endsWith(".xml");
                zip.putNextEntry(new ZipEntry(
                        "WEB-INF/" + (descriptor ? file.getFileName() : "classes/" + CLASSES.relativize(file))));
                Files.copy(file, zip);
            }
        }
        return war;
    }

    static void copy(Path file, Path directory) throws IOException {
        Files.copy(file, Files.createDirectories(directory).resolve(file.getFileName()));
    }

    static void edit(Path file, Function<String, String> change) throws IOException {
        Files.writeString(file, change.apply(Files.readString(file)));
    }

    static void delete(Path directory) throws IOException {
        if (Files.exists(directory)) {
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
