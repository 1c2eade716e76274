package io.waybill.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.WaybillConnectionFactory;
import io.waybill.store.Fingerprint;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an application is told about a data directory that it cannot use. */
class DataDirectoryTest {
    @TempDir
    Path directory;

    private Path data() {
        return directory.resolve("data");
    }

    private String url() {
        return "waybill:file:" + data();
    }

    private void sendOne() {
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(url());
                JMSContext context = factory.createContext()) {
            context.createProducer().send(context.createQueue("kept"), "an order");
        }
    }

    private void assertStillHasIt() {
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(url());
                JMSContext context = factory.createContext()) {
            assertThat(context.createConsumer(context.createQueue("kept")).receiveBody(String.class, 30_000))
                    .isEqualTo("an order");
        }
    }

    private void assertRefused(String code, String... words) {
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(url())) {
            assertThatThrownBy(factory::createConnection)
                    .isInstanceOfSatisfying(
                            JMSException.class,
                            why -> assertThat(why.getErrorCode()).isEqualTo(code))
                    .hasMessageContaining(data().toString())
                    .hasMessageContainingAll(words);
        }
    }

    /** Checks the refusal while a file has other content, or none, and that undoing the change brings all back. */
    private void assertRefusedWith(String name, byte[] content, String code, String... words) throws IOException {
        sendOne();
        Path file = data().resolve(name);
        byte[] sound = Files.readAllBytes(file);
        Files.delete(file);
        if (content != null) {
            Files.write(file, content);
        }
        Map<String, Integer> before = Fingerprint.of(data());
        assertRefused(code, words);
        assertThat(Fingerprint.of(data())).isEqualTo(before);
        Files.write(file, sound);
        assertStillHasIt();
    }

    @Test
    void aDirectoryThatAnotherProcessHoldsIsRefusedByItsNameUntilItDies() throws Exception {
        sendOne();
        Process holder = Load.start(url(), 0, directory.resolve("errors"));
        try {
            assertThat(holder.inputReader().readLine()).isNotNull().doesNotStartWith("failed");
            assertRefused("STORE_LOCKED", "process " + holder.pid());
        } finally {
            holder.destroyForcibly().waitFor();
        }
        assertStillHasIt();
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        byte[] format = "Waybill store format 7\n".getBytes(StandardCharsets.UTF_8);
        assertRefusedWith("waybill.format", format, "STORE_TOO_NEW", "format 7", "newer");
    }

    @Test
    void anOverwrittenH2FileIsRefused() throws IOException {
        assertRefusedWith("waybill.mv.db", new byte[40_000], "STORE_DAMAGED", "waybill.mv.db cannot be read");
    }

    @Test
    void aMissingH2FileIsRefused() throws IOException {
        assertRefusedWith("waybill.mv.db", null, "STORE_DAMAGED", "waybill.mv.db is missing");
    }

    @Test
    void aPathThatIsAFileIsRefused() throws IOException {
        Files.writeString(data(), "my notes");
        assertRefused("STORE_FAILED", "is a file, not a directory");
        assertThat(data()).hasContent("my notes");
    }
}
