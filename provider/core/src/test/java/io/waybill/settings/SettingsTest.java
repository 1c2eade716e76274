package io.waybill.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @Test
    void aSettingNotGivenHasItsDefault() {
        assertThat(Settings.DEFAULTS.has(Setting.AUTO_CREATE)).isFalse();
        assertThat(Settings.DEFAULTS.get(Setting.AUTO_CREATE)).isTrue();
    }

    @Test
    void keysAndValuesMayHaveAnyCaseAndSpacesAround() {
        Settings settings = Settings.DEFAULTS.with(" AUTOCREATE ", " False\r").with("trustedpackages", " a.b , c,");
        assertThat(settings.get(Setting.AUTO_CREATE)).isFalse();
        assertThat(settings.get(Setting.TRUSTED_PACKAGES)).containsExactly("a.b", "c");
    }

    @Test
    void aMembersNameKeepsItsCaseAndItsDots() {
        Settings settings =
                Settings.DEFAULTS.with("USER.Ann.Lee.ROLES", "clerk").with("list.All.EU", "a,b");
        assertThat(settings.members(Setting.USER_ROLES)).isEqualTo(Map.of("Ann.Lee", List.of("clerk")));
        assertThat(settings.members(Setting.DISTRIBUTION_LIST)).isEqualTo(Map.of("All.EU", List.of("a", "b")));
    }

    @ParameterizedTest
    @CsvSource({"7, 7", "7b, 7", "2k, 2048", "3 MiB, 3145728", "5G, 5368709120"})
    void sizesTakeBinaryUnits(String value, long bytes) {
        assertThat(Settings.DEFAULTS.with("diskReserve", value).get(Setting.DISK_RESERVE))
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"250, PT0.25S", "250ms, PT0.25S", "30 S, PT30S", "5m, PT5M", "2h, PT2H", "1d, PT24H"})
    void timesTakeUnits(String value, Duration time) {
        assertThat(SettingValues.duration("key", value)).isEqualTo(time);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clientID2          | a                     | The nearest is 'clientId'
            user.ann.pasword   | a                     | The nearest is 'user.ann.password'
            queue.a.b.maxByte  | 1                     | The nearest is 'queue.a.b.maxBytes'
            user..password     | a                     | The nearest is 'user.NAME.password'
            autoCreate         | yes                   | true or false
            prefetch           | -1                    | from 0 to 100000
            prefetch           | 100001                | from 0 to 100000
            prefetch           | ''                    | from 0 to 100000
            maxMessageSize     | 1.5m                  | KiB, MiB or GiB
            diskReserve        | 99999999999g          | KiB, MiB or GiB
            diskReserve        | 99999999999999999999  | KiB, MiB or GiB
            transactionTimeout | 5 weeks               | a time such as
            """)
    void aBadKeyOrValueIsNamedWithWhatWouldDo(String key, String value, String advice) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.DEFAULTS.with(key, value))
                .withMessageContainingAll(key, advice);
    }

    @Test
    void onlyAQueueManagersSettingsWithOtherValuesConflict() {
        Settings running = Settings.DEFAULTS.with("diskReserve", "1k").with("name", "a");
        Settings wanted = Settings.DEFAULTS
                .with("diskReserve", "1024")
                .with("autoCreate", "true")
                .with("prefetch", "1")
                .with("name", "b");
        assertThat(wanted.conflictsWith(running)).containsExactly("name");
    }

    @Test
    void everyPasswordSettingIsHiddenWhenPrinted() {
        List<String> keys = Setting.keys().stream()
                .filter(key -> key.matches("(?i).*password"))
                .toList();
        assertThat(keys)
                .isNotEmpty()
                .allSatisfy(key ->
                        assertThat(Settings.DEFAULTS.with(key, "hunter2")).hasToString(key + "=***"));
    }

    @Test
    void aSecretIsTheFirstLineOfAFileAsWindowsSavesIt(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("secret.txt"), "\uFEFF pä ss\r\nmore");
        assertThat(password("file:" + file)).isEqualTo(" pä ss");
    }

    @Test
    void aSecretMayComeFromTheEnvironmentOrBeLiteral() {
        assertThat(password("env:PATH")).isEqualTo(System.getenv("PATH"));
        assertThat(password(Secrets.literal("env:PATH"))).isEqualTo("env:PATH");
    }

    @Test
    void aSecretThatCannotBeHadNamesItsSource(@TempDir Path directory) throws IOException {
        Path wide = Files.writeString(directory.resolve("wide"), "hunter2", StandardCharsets.UTF_16);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> password("file:" + wide))
                .withMessageContaining("not UTF-8");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> password("file:" + directory.resolve("absent")))
                .withMessageContainingAll("absent", "cannot be read");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> password("env:WAYBILL_UNSET"))
                .withMessageContaining("'WAYBILL_UNSET', which is not set");
    }

    private static String password(String value) {
        return Settings.DEFAULTS.with("password", value).get(Setting.PASSWORD);
    }
}
