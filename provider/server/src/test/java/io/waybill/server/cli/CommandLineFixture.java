package io.waybill.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in this JVM, against a queue manager of the test's own on loopback. */
abstract class CommandLineFixture {
    final Map<String, String> environment = new HashMap<>();
    byte[] input = {};
    Sink sink = Sink.PIPE;
    QueueManager manager;

    @TempDir
    Path directory;

    @BeforeEach
    void start() {
        String url = "waybill:mem:" + UUID.randomUUID() + "?listen=127.0.0.1:0" + settings();
        manager = QueueManager.open(WaybillUrl.parse(url));
        environment.put("WAYBILL_URL", url());
    }

    @AfterEach
    void stop() {
        manager.close();
    }

    String settings() {
        return "";
    }

    String url() {
        return "waybill://127.0.0.1:" + manager.listeningOn().getPort();
    }

    Outcome run(String... arguments) {
        return run(new ByteArrayOutputStream(), arguments);
    }

    Outcome run(OutputStream out, String... arguments) {
        StringWriter err = new StringWriter();
        StatusLine status = new StatusLine(new PrintWriter(err), false);
        int code = Main.run(
                new Terminal(new ByteArrayInputStream(input), out, sink, status, null, environment), arguments);
        return new Outcome(code, out instanceof ByteArrayOutputStream kept ? kept.toString(UTF_8) : "", err.toString());
    }

    /** Returns the output of a command that must succeed. */
    String output(String... arguments) {
        return run(arguments).expect(Exit.DONE).out();
    }

    List<Map<String, Object>> browse(String queue) throws IOException {
        return run("browse", queue, "--json").expect(Exit.DONE).json();
    }
}
