package io.waybill.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example in a JVM of its own, as the quickstart profile does, and reads both of its output streams. */
class ExamplesTest {
    @TempDir
    Path directory;

    @TempDir
    Path outputs;

    @Test
    void theQuickstartTellsItsStoryInAScreenfulAndPrintsNothingElse() throws Exception {
        List<String> story = run(Quickstart.class);

        String first = story.get(1).strip().replaceFirst("sent +", "");
        String second = story.get(10).strip().replaceFirst("sent +", "");
        assertThat(first).startsWith("ID:").isNotEqualTo(second);
        assertLinesMatch(
                List.of(
                        "1\\. .*",
                        " +sent +ID:.*",
                        " +database +\\[one anvil]",
                        " +acknowledgment +ACK_REACH_QUEUE for " + first,
                        "",
                        "2\\. .*",
                        " +received +one anvil",
                        " +acknowledgment +ACK_RECEIVE for " + first,
                        "",
                        "3\\. .*",
                        " +sent +ID:.*",
                        " +acknowledgment +ACK_REACH_QUEUE for " + second,
                        " +acknowledgment +NACK_RECEIVE_TIMEOUT for " + second,
                        " +dead letter +two ice sculptures, in orders.dead",
                        " +class +NACK_RECEIVE_TIMEOUT \\(0xC002\\)",
                        " +reason +.*time to live.*",
                        "",
                        "4\\. .*",
                        " +refused +MQ_ERROR_INVALID_PARAMETER",
                        " +reason +.*transaction.*"),
                story);
    }

    @Test
    void anExampleCanBeRunAgain() throws Exception {
        assertThat(run(SendInTransaction.class)).containsExactly("one anvil");
        assertThat(run(SendInTransaction.class)).containsExactly("one anvil");
    }

    @Test
    void theWorkerStoresEachOrderOnceAlthoughItsFirstTryFails() throws Exception {
        assertThat(run(OrderWorker.class))
                .containsExactly(
                        "rolled back: the carrier did not answer about one anvil",
                        "shipped: one anvil",
                        "rolled back: the carrier did not answer about two hammers",
                        "shipped: two hammers",
                        "database: [one anvil, two hammers]");
    }

    @Test
    void aShopSellsWhileHeadOfficeIsDownAndLearnsOfEachSale() throws Exception {
        assertThat(run(ShopAndHeadOffice.class).stream()
                        .filter(line -> !line.matches("|\\d\\. .*"))
                        .map(line -> line.strip().replaceAll(" +", " ")))
                .containsExactly(
                        "the shop hears NACK_REACH_QUEUE_TIMEOUT for an ice cream",
                        "dead letter an ice cream, in the shop's failed-sales",
                        "booked a kettle",
                        "the shop hears ACK_RECEIVE for a kettle",
                        "north kettle 20",
                        "south kettle 20");
    }

    private List<String> run(Class<?> example) throws Exception {
        Path output = outputs.resolve("output");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        example.getName())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor()).as(Files.readString(output)).isZero();
        } finally {
            process.destroyForcibly();
        }
        assertThat(directory.toFile().list()).containsExactly("target");
        return Files.readAllLines(output);
    }
}
