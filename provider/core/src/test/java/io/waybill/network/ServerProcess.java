package io.waybill.network;

import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A queue manager in a JVM of its own with a small heap, so that a test can kill it or see it run out of memory. */
public final class ServerProcess implements AutoCloseable {
    static final String JAVA = System.getProperty("java.home") + "/bin/java";

    private final Process process;
    private final int port;

    public ServerProcess(Path directory, String settings) throws IOException {
        this(directory, settings, 128);
    }

    public ServerProcess(Path directory, String settings, int heapMegabytes) throws IOException {
        String url = "waybill:file:" + directory.resolve("data") + "?listen=0&" + settings;
        process = new ProcessBuilder(
                        JAVA,
                        "-Xmx" + heapMegabytes + "m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ServerProcess.class.getName(),
                        url)
                .redirectError(ProcessBuilder.Redirect.appendTo(
                        directory.resolve("server.log").toFile()))
                .start();
        String line = process.inputReader(StandardCharsets.UTF_8).readLine();
        if (line == null) {
            throw new AssertionError("The server did not start: " + Files.readString(directory.resolve("server.log")));
        }
        port = Integer.parseInt(line);
    }

    /** Serves until its standard input ends, so that it cannot outlive the test. */
    public static void main(String[] arguments) throws IOException {
        try (QueueManager manager = QueueManager.open(WaybillUrl.parse(arguments[0]))) {
            System.out.println(manager.listeningOn().getPort());
            System.in.readAllBytes();
        }
    }

    public int port() {
        return port;
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Kills it as {@code kill -9} does. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
