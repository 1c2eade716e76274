package io.waybill.server.configuration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.QueueKind;
import io.waybill.QueueSettings;
import io.waybill.manager.DeclaredQueues;
import io.waybill.security.Users;
import io.waybill.settings.Setting;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    private static final String SAMPLE = """
            # The shop's queue manager
            data = C:\\new\\table
            autoCreate = false
            queue.caf\u00e9.maxBytes = 1MiB
            queue.eu\\ orders.kind = transactional
            """;

    @TempDir
    Path directory;

    private Path file(String text, Charset charset) throws IOException {
        return Files.writeString(directory.resolve("waybill.properties"), text, charset);
    }

    private Configuration read(String text) throws IOException {
        return Configuration.read(file(text, UTF_8));
    }

    private static void assertIsSample(Configuration configuration) {
        assertThat(configuration.data()).hasToString("C:\\new\\table");
        assertThat(configuration.settings().get(Setting.AUTO_CREATE)).isFalse();
        assertThat(DeclaredQueues.of(configuration.settings()))
                .isEqualTo(Map.of(
                        "caf\u00e9", QueueSettings.DEFAULTS.withMaxBytes(1 << 20),
                        "eu orders", QueueSettings.DEFAULTS.withKind(QueueKind.TRANSACTIONAL)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileFromAWindowsEditorIsRead(String charset) throws IOException {
        String saved = "\uFEFF" + SAMPLE.replace("\n", " \r\n").stripTrailing();
        assertIsSample(Configuration.read(file(saved, Charset.forName(charset))));
    }

    @Test
    void caseSpacesAndQuotesDoNotMatter() throws IOException {
        assertIsSample(read(SAMPLE.replace("autoCreate = false", "\n\t AUTOCREATE\u00a0=\t\"False\"")));
    }

    @Test
    void aLegacyEncodingIsRefusedAtItsLine() throws IOException {
        Path file = file(SAMPLE, Charset.forName("windows-1252"));
        assertThatThrownBy(() -> Configuration.read(file)).hasMessageContainingAll("line 4", "Save the file as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            maxMesageSize = 1MiB | The nearest is 'maxMessageSize'
            dta = here | The nearest is 'data'
            queue.orders.maxMesages = 5 | The nearest is 'queue.orders.maxMessages'
            queue.orders.kind = transactionl | the nearest is 'transactional'
            queue.a;b.kind = any | 'a;b'
            memoryLimit = 1,5GiB | 'memoryLimit' cannot be '1,5GiB'
            listen = 127.0.0.1:78010 | 65535
            AutoCreate = true | already set on line 3
            prefetch = 5 | client's setting
            memoryLimit = 1GiB # plenty | comment on a line of its own
            [server] | Expected KEY = VALUE
            name = hq\\ | ends with a backslash
            user.ann.roles = nobody | role 'nobody', which is not defined
            user.ann.password = env:WAYBILL_TEST_UNSET | 'WAYBILL_TEST_UNSET', which is not set
            user.ann.password = pbkdf2-sha256:600000:cut | not a whole hash
            """)
    void aFaultNamesItsLineAndTheCure(String line, String cure) {
        assertThatThrownBy(() -> read(SAMPLE + line + "\n"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("waybill.properties, line 6: ", cure);
    }

    @ParameterizedTest
    @ValueSource(strings = {"user.ann.pasword = hunter2", "user.ann.password hunter2", "user.ann.password = hunter2 #"})
    void aFaultNeverRepeatsAPassword(String line) {
        assertThatThrownBy(() -> read(line)).hasMessageContaining("line 1").hasMessageNotContaining("hunter2");
    }

    @Test
    void anOptionOutranksOnlyItsPartOfTheAddress() throws IOException {
        Configuration file = read("listen = [::1]:9000");
        assertThat(file.listeningOn(null, 9001).withoutSecrets()).containsEntry("listen", "[::1]:9001");
        assertThat(file.listeningOn("localhost", null).withoutSecrets()).containsEntry("listen", "localhost:9000");
        assertThat(Configuration.DEFAULTS.listeningOn(null, null).withoutSecrets())
                .containsEntry("listen", "127.0.0.1:7801");
    }

    @Test
    void tenThousandQueuesCanBeDeclared() throws IOException {
        String text = IntStream.range(0, 10_000)
                .mapToObj(i -> "queue.q" + i + ".kind = any\n")
                .collect(Collectors.joining());
        assertThat(DeclaredQueues.of(read(text).settings())).hasSize(10_000);
    }

    @Test
    void addingAUserKeepsTheRestOfTheFileAsItWas() throws IOException {
        String before = ("\uFEFF" + SAMPLE + "role.shop.send = orders\n").replace("\n", "\r\n");
        Path file = file(before, StandardCharsets.UTF_16LE);

        new UserEditor(file, "ann", List.of("shop")).save("first");
        new UserEditor(file, "ann", List.of()).save("second");

        assertThat(Files.readString(file, StandardCharsets.UTF_16LE))
                .startsWith(before)
                .endsWith("user.ann.roles = shop\r\n")
                .doesNotContain("second");
        assertThat(Users.of(Configuration.read(file).settings()).authenticate("ann", "second"))
                .isEqualTo("ann");
    }

    @Test
    void aUserCannotBeGivenARoleThatIsNotDefined() throws IOException {
        Path file = file("role.shop.send = orders\n", UTF_8);
        assertThatThrownBy(() -> new UserEditor(file, "ann", List.of("shpo")))
                .hasMessageContaining("nearest is 'shop'");
    }
}
