package io.waybill.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.waybill.WaybillConnectionFactory;
import io.waybill.engine.Mending;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.manager.DataDirectories;
import io.waybill.manager.QueueManager;
import io.waybill.manager.StoreReport;
import io.waybill.settings.WaybillUrl;
import io.waybill.store.Fingerprint;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spoils each file of a data directory in each way. The property {@code store.flips} asks for more flipped bits. */
class DamageTest {
    private static final String H2 = "waybill.mv.db";

    @TempDir
    Path root;

    private final Map<String, Integer> outcomes = new TreeMap<>();
    private final Random random = new Random(Long.getLong("store.seed", 1));
    private final Logger log = Logger.getLogger("io.waybill");
    private Specimen specimen;

    @BeforeEach
    void silence() {
        log.setLevel(Level.OFF);
    }

    @AfterEach
    void speak() {
        log.setLevel(null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMissingCutOrStaleFileIsHarmlessOrReported(boolean crashed) throws Exception {
        specimen = new Specimen(root.resolve("data"), crashed);
        for (Map.Entry<String, byte[]> file : specimen.files.entrySet()) {
            Path path = specimen.directory.resolve(file.getKey());
            Files.delete(path);
            judge(file.getKey() + " is missing");
            for (int length : new int[] {0, file.getValue().length / 2, Math.max(0, file.getValue().length - 1)}) {
                Files.write(path, Arrays.copyOf(file.getValue(), length));
                judge(file.getKey() + " is cut to " + length);
            }
        }
        for (Map.Entry<String, byte[]> stale : specimen.staleFiles.entrySet()) {
            if (stale.getKey().endsWith(".wal")) {
                specimen.files.keySet().stream()
                        .filter(name -> name.endsWith(".wal"))
                        .forEach(name -> assertThat(specimen.directory
                                        .resolve(name)
                                        .toFile()
                                        .delete())
                                .isTrue());
            }
            Files.write(specimen.directory.resolve(stale.getKey()), stale.getValue());
            judge(stale.getKey() + " is stale");
        }
        assertThat(outcomes).containsKeys("harmless", "refused");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFlippedBitIsHarmlessOrReported(boolean crashed) throws Exception {
        specimen = new Specimen(root.resolve("data"), crashed);
        for (Map.Entry<String, byte[]> file : specimen.files.entrySet()) {
            List<Integer> places = placesWorthFlipping(file.getValue());
            int flips = Integer.getInteger("store.flips", 12) / (file.getKey().equals(H2) ? 1 : 4);
            for (int i = 0; i < Math.min(flips, places.size()); i++) {
                int position = places.get(random.nextInt(places.size()));
                int bit = random.nextInt(8);
                specimen.flip(file.getKey(), position, bit);
                judge("bit " + bit + " at " + position + " of " + file.getKey());
            }
        }
        System.out.println("Flipped bits after a " + (crashed ? "crash: " : "clean stop: ") + outcomes);
        assertThat(outcomes).containsKey("refused");
    }

    /** Leaves out padding and the inside of message bodies, which would take nearly all the flips. */
    private static List<Integer> placesWorthFlipping(byte[] bytes) {
        return IntStream.range(0, bytes.length)
                .filter(at -> at < 20
                        || !Arrays.equals(bytes, at - 20, at - 10, bytes, at - 10, at)
                        || bytes[at] != bytes[at - 20])
                .filter(at -> at < 40
                        || !Arrays.equals(bytes, at - 40, at - 20, bytes, at - 20, at)
                        || bytes[at] != bytes[at - 20])
                .boxed()
                .toList();
    }

    /** Holds what check, salvage and a queue manager each make of the damage against the truth. */
    private void judge(String what) throws Exception {
        Map<String, Integer> before = Fingerprint.of(specimen.directory);
        Path copy = root.resolve("copy");
        Specimen.empty(copy);
        StoreReport report;
        try {
            report = DataDirectories.salvage(specimen.directory, copy);
        } catch (Refusal why) {
            assertThat(what + ": " + why.code()).contains("waybill.format", "STORE_TOO_NEW");
            specimen.restore();
            return;
        }
        assertThat(Fingerprint.of(specimen.directory)).as(what).containsAllEntriesOf(before);
        List<String> salvaged = Specimen.messagesIn(copy);
        assertThat(salvaged).as(what).hasSize((int) report.whole()).doesNotHaveDuplicates();
        assertThat(salvaged).as(what).allMatch(message -> message.matches("[^ ]+: (\\d\\.\\d+ )\\1{79}"));
        if (report.damage().isEmpty()) {
            assertThat(salvaged).as(what).isEqualTo(specimen.messages);
        } else {
            assertThat(report.damage().get(0)).as(what).contains(specimen.directory.toString());
        }
        String outcome = open(what);
        assertThat(outcome.equals("refused") && report.damage().isEmpty())
                .as("check missed " + what)
                .isFalse();
        outcomes.merge(outcome, 1, Integer::sum);
        if (outcome.equals("refused")) {
            outcomes.merge(
                    salvaged.size() * 2 > specimen.messages.size() ? "most salvaged" : "few salvaged", 1, Integer::sum);
        }
        specimen.restore();
    }

    private String open(String what) {
        try {
            assertThat(Specimen.messagesIn(specimen.directory)).as(what).isEqualTo(specimen.messages);
            return "harmless";
        } catch (JMSException | JMSRuntimeException refused) {
            assertThat(refused).as(what).hasMessageContainingAll("The store is damaged", specimen.directory.toString());
            return "refused";
        }
    }

    @Test
    void aSpoiltMessageCostsOnlyItself() throws Exception {
        specimen = new Specimen(root.resolve("data"), false);
        assertThat(DataDirectories.check(specimen.directory).damage()).isEmpty();
        spoilEveryCopyOf("1.7 ".repeat(80));
        StoreReport report = DataDirectories.salvage(specimen.directory, root.resolve("copy"));
        assertThat(report.queues()).contains(new Mending.Queue("invoices", 11, 1));
        assertThat(report.lost()).isOne();
        assertThat(report.damage())
                .anySatisfy(finding ->
                        assertThat(finding).contains(H2, "in the page at position", "rows fails its checksum"));
        assertThat(DataDirectories.check(specimen.directory)).isEqualTo(report);
        assertThat(Specimen.messagesIn(root.resolve("copy")))
                .isEqualTo(specimen.messages.stream()
                        .filter(message -> !message.contains(": 1.7 "))
                        .toList());
    }

    /** H2 keeps earlier versions of a page for a while. */
    private void spoilEveryCopyOf(String text) throws IOException {
        byte[] bytes = specimen.files.get(H2).clone();
        List<Integer> positions = specimen.find(H2, text);
        positions.forEach(position -> bytes[position] ^= 1);
        Files.write(specimen.directory.resolve(H2), bytes);
    }

    @Test
    void aSharedBodyThatIsSpoiltIsLostToEachHolder() throws Exception {
        specimen = new Specimen(root.resolve("data"), false);
        spoilEveryCopyOf("1.6 ".repeat(80));
        assertThat(DataDirectories.check(specimen.directory).queues())
                .filteredOn(queue -> queue.lost() == 1)
                .hasSize(2)
                .allMatch(queue -> queue.name().startsWith("SUBSCRIPTION$"));
    }

    @Test
    void messagesOutliveTheRecordsOfTheirQueueAndOfTheSequence() throws Exception {
        specimen = new Specimen(root.resolve("data"), false);
        spoilEveryCopyOf("queue/");
        specimen.files.put(H2, Files.readAllBytes(specimen.directory.resolve(H2)));
        spoilEveryCopyOf("identity");
        Path copy = root.resolve("copy");
        assertThat(DataDirectories.salvage(specimen.directory, copy).queues())
                .hasSize(4)
                .allMatch(queue -> queue.name().startsWith("salvaged."));
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(Specimen.url(copy));
                JMSContext context = factory.createContext()) {
            for (int i = 0; i < 20; i++) {
                context.createProducer().send(context.createQueue("new" + i), "fresh");
            }
        }
        assertThat(Specimen.messagesIn(copy)).hasSize(specimen.messages.size() + 20);
    }

    @Test
    void theEntriesAfterAGapInTheLogAreSalvaged() throws Exception {
        specimen = new Specimen(root.resolve("data"), true);
        String text = "2.7 ".repeat(80);
        assumeTrue(specimen.find(H2, text).isEmpty(), "a slow machine let a checkpoint come between");
        String segment = specimen.files.keySet().stream()
                .filter(name -> !specimen.find(name, text).isEmpty())
                .findAny()
                .orElseThrow();
        specimen.flip(segment, specimen.find(segment, text).get(0), 0);
        StoreReport report = DataDirectories.salvage(specimen.directory, root.resolve("copy"));
        assertThat(report.damage())
                .hasSize(2)
                .allSatisfy(finding -> assertThat(finding).contains(segment, "at position"));
        assertThat(Specimen.messagesIn(root.resolve("copy")))
                .isEqualTo(specimen.messages.stream()
                        .filter(message -> !message.contains(": 2.7 "))
                        .toList());
    }

    @Test
    void damageToTheLastCommitOfACrashIsNeverPassedOverInSilence() throws Exception {
        specimen = new Specimen(root.resolve("data"), true);
        assertThat(DataDirectories.check(specimen.directory).notes()).isEmpty();
        String segment = specimen.files.keySet().stream()
                .filter(name ->
                        name.endsWith(".wal") && !specimen.find(name, "unused2").isEmpty())
                .findAny()
                .orElseThrow();
        ByteBuffer bytes = ByteBuffer.wrap(specimen.files.get(segment));
        int last = 4096;
        for (int at = last; bytes.getLong(at) != 0; at += (24 + bytes.getInt(at + 8) + 7) & -8) {
            last = at;
        }
        for (int position = last; position < last + 28; position++) {
            specimen.flip(segment, position, position % 8);
            StoreReport report = DataDirectories.check(specimen.directory);
            assertThat(report.notes() + " " + report.damage())
                    .containsAnyOf("incomplete commit at position " + last, "but the log ends");
        }
    }

    @Test
    void damageThatARunningQueueManagerMeetsStopsItAndFreesTheDirectory() throws Exception {
        specimen = new Specimen(root.resolve("data"), false);
        spoilEveryCopyOf("1.9 ".repeat(80));
        try (QueueManager manager = QueueManager.open(WaybillUrl.parse(Specimen.url(specimen.directory)))) {
            assertThat(open("a spoilt row")).isEqualTo("refused");
            Refusal why = manager.stopped().get(60, TimeUnit.SECONDS);
            assertThat(why.code()).isEqualTo(ErrorCode.STORE_DAMAGED);
            assertThat(why).hasMessageContaining(H2 + " cannot be read near position");
            assertThat(DataDirectories.check(specimen.directory).lost()).isOne();
        }
    }
}
