package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedWriter;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The built jar moves and queries more than its heap could hold. */
@EnabledOnOs(OS.LINUX)
@Timeout(300)
class SmallHeapIT extends CommandLineFixture {
    private static final int MESSAGES = 4_000;

    private String waybill(String arguments) {
        return "mkdir -p scratch; java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx32m -Djava.io.tmpdir=scratch -jar '"
                + Shell.JAR + "' " + arguments + " --url " + url();
    }

    @Test
    void fortyMegabytesOfPropertiesPassThroughAHeapOfThirtyTwo() throws Exception {
        try (BufferedWriter lines = Files.newBufferedWriter(directory.resolve("in.jsonl"))) {
            for (int i = 0; i < MESSAGES; i++) {
                lines.write("{\"properties\": {\"note\": \"" + "x".repeat(10_000) + i + "\"}}\n");
            }
        }
        try (Shell shell = new Shell(directory)) {
            shell.run(waybill("import orders --batch 500 < in.jsonl")).expect(Exit.DONE);
            shell.run(waybill("export orders --file out.jsonl")).expect(Exit.DONE);
            Outcome sum = shell.run(waybill("query orders 'SELECT COUNT(*), MAX(LENGTH(note)) FROM messages' --csv"));

            assertThat(sum.expect(Exit.DONE).out()).endsWith("\n4000,10004\n");
            assertThat(Files.readAllLines(directory.resolve("out.jsonl"))).hasSize(MESSAGES);
            assertThat(directory.resolve("scratch")).isEmptyDirectory();
        }
    }

    @Test
    void aQueryThatWouldTakeAllMemoryOrAllTimeEndsWithItsCause() throws Exception {
        output("send", "orders", "tea");
        try (Shell shell = new Shell(directory)) {
            Outcome greedy = shell.run(waybill("query orders \"SELECT REPEAT(JMSMessageID, 10000000) FROM messages\""));
            Outcome stuck = shell.run(
                    waybill("query orders \"SELECT REGEXP_LIKE(REPEAT('a', 99), '(.*a){40}b')\" --timeout 1s"));
            Outcome mistaken = shell.run(waybill("query orders 'SELECT 1 / 0'"));

            assertThat(greedy.expect(Exit.FAILED).err()).contains("needs more memory", "-Xmx");
            assertThat(stuck.expect(Exit.FAILED).err()).contains("--timeout");
            assertThat(mistaken.expect(Exit.USAGE).err())
                    .as("H2 finds its texts in the jar")
                    .contains("Division by zero");
            assertThat(directory.resolve("scratch")).isEmptyDirectory();
        }
    }
}
