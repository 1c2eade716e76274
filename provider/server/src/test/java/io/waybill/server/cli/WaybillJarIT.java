package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The built jar, in processes of its own. */
@EnabledOnOs(OS.LINUX)
@Timeout(180)
class WaybillJarIT {
    @TempDir
    Path directory;

    private Shell shell;

    @BeforeEach
    void open() throws IOException {
        shell = new Shell(directory);
    }

    @AfterEach
    void close() {
        shell.close();
    }

    private String output(String script) throws Exception {
        return shell.run(script).expect(Exit.DONE).out();
    }

    @Test
    void aMessageOutlivesBothSigtermAndSigkill() throws Exception {
        Shell.Job server = shell.serve("");
        output("waybill send orders first");
        Outcome second = shell.run("waybill serve --data data --port 0").expect(Exit.STORE);
        assertThat(second.err()).contains(String.valueOf(server.process().pid()));

        server.process().destroy();
        assertThat(server.finish().expect(Exit.DONE).err()).isEmpty();
        server = shell.serve("");
        output("waybill send orders second");
        server.process().destroyForcibly().waitFor();

        assertThat(output("waybill receive orders --all --url waybill:file:data"))
                .isEqualTo("first\nsecond\n");
    }

    @Test
    void aServerWhoseStoreFailsExitsWithTheCause() throws Exception {
        Shell.Job server = shell.serve("");
        output("waybill send orders kept");
        output("prlimit --fsize=65536 --pid " + server.process().pid());
        shell.start("head -c 200000 /dev/zero | waybill send orders --bytes");

        assertThat(server.finish().expect(Exit.STORE).err()).contains("File too large", "STORE_FAILED");
        assertThat(output("waybill receive orders --url waybill:file:data")).isEqualTo("kept\n");
    }

    @Test
    void anAddedUserIsTheOnlyWayIn() throws Exception {
        shell.serve("echo 'open sesame' | waybill user add ann >&2");
        Path file = directory.resolve("waybill.properties");
        assertThat(file)
                .content()
                .startsWith("user.ann.password = pbkdf2-sha256:")
                .doesNotContain("sesame");
        assertThat(Files.getPosixFilePermissions(file))
                .allMatch(permission -> permission.name().startsWith("OWNER"));

        shell.run("waybill send orders tea").expect(Exit.DENIED);
        Shell.Job asked = shell.startOnTerminal("waybill send orders tea --user ann");
        asked.awaitOutput("Password: ");
        asked.type("open sesame");
        assertThat(asked.finish().expect(Exit.DONE).out()).contains("Sent ID:").doesNotContain("sesame");
    }

    @Test
    void aTerminalIsAskedBeforeAPurgeAndIsSafeFromMessagesAndAFullDiskLosesNone() throws Exception {
        shell.serve("");
        output("printf 'red\\033[31m' | waybill send orders");

        Shell.Job purge = shell.startOnTerminal("waybill queue purge orders");
        purge.awaitOutput("discard its 1 message? [y/N]");
        purge.type("n");
        assertThat(purge.finish().expect(Exit.FAILED).out()).contains("Nothing was changed");
        assertThat(shell.run("waybill receive orders > /dev/full")
                        .expect(Exit.FAILED)
                        .err())
                .contains("No space left");

        Shell.Job receive = shell.startOnTerminal("waybill receive orders --follow < /dev/null");
        receive.awaitOutput("Received 1 message (");
        assertThat(receive.out()).content().contains("red\\u001b[31m").doesNotContain("\u001b");
    }

    @Test
    void theJarServesItsConsoleAndMetrics() throws Exception {
        PrintedConsole console = new PrintedConsole(shell.serve(""));
        assertThat(console.get("app.js")).contains("import");
        assertThat(console.call("overview")).contains("SYSTEM$;DEADLETTER");
        assertThat(console.get("metrics")).contains("waybill_up 1.0", "jvm_memory_used_bytes");
    }

    @Test
    void theJarIsAllThatAClientNeeds() throws Exception {
        shell.serve("");
        Files.writeString(directory.resolve("Client.java"), """
                public class Client {
                    public static void main(String[] arguments) throws Exception {
                        try (var factory = new io.waybill.WaybillConnectionFactory(arguments[0]);
                                var context = factory.createContext()) {
                            var queue = context.createQueue("orders");
                            context.createProducer().send(queue, "tea");
                            System.out.print(context.createConsumer(queue).receiveBody(String.class));
                        }
                    }
                }
                """);
        assertThat(output("java -cp '" + Shell.JAR + "' Client.java $WAYBILL_URL"))
                .isEqualTo("tea");
    }

    @Test
    void theJarHidesNoLibraryOfAClient() throws IOException {
        try (JarFile jar = new JarFile(Shell.JAR)) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
                    .contains("jakarta/jms/Message.class")
                    .allMatch(name -> name.startsWith("io/waybill/") || name.startsWith("jakarta/jms/"));
        }
    }

    @Test
    void bashCompletesVerbsAndOptions() throws Exception {
        String script = """
                set +e
                source <(waybill completion)
                COMP_LINE='waybill queue create --max-m' COMP_CWORD=3
                COMP_WORDS=($COMP_LINE)
                _complete_waybill 2> /dev/null
                echo "${COMPREPLY[@]}"
                """;
        assertThat(output(script)).isEqualTo("--max-messages\n");
    }
}
