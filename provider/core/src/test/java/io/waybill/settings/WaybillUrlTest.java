package io.waybill.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.waybill.settings.WaybillUrl.Endpoint;
import io.waybill.settings.WaybillUrl.Scheme;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WaybillUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            waybill:file:data                     | FILE   | data
            waybill:file:C:\\My Data\\R&D?name=a  | FILE   | C:\\My Data\\R&D
            waybill:file:/srv/env=test/me@work    | FILE   | /srv/env=test/me@work
            ' WAYBILL:Mem:Orders? '               | MEMORY | Orders
            waybill://a:1,b                       | TCP    | a:1,b
            waybills://a/?user=u                  | TLS    | a/
            """)
    void aUrlNamesASchemeAndALocation(String url, Scheme scheme, String location) {
        assertThat(WaybillUrl.parse(url))
                .extracting(WaybillUrl::scheme, WaybillUrl::location)
                .containsExactly(scheme, location);
    }

    @Test
    void theTextWithSecretsParsesToTheSameSettings() {
        Settings awkward = Settings.DEFAULTS.with("password", "a&b=c%d+e f?").with("queue.R&D 100%.kind", "any");
        WaybillUrl url = WaybillUrl.parse("waybill:mem:a").with(awkward);

        assertThat(WaybillUrl.parse(url.withSecrets()).settings().toMap()).isEqualTo(awkward.toMap());
    }

    @Test
    void addressesAreListedWithTheDefaultPort() {
        assertThat(WaybillUrl.parse("waybill://mq-1.example:1, 127.0.0.1,[::1]:2/")
                        .endpoints())
                .containsExactly(
                        new Endpoint("mq-1.example", 1), new Endpoint("127.0.0.1", 7801), new Endpoint("::1", 2));
    }

    @Test
    void valuesArePercentDecodedAndAPlusStaysAPlus() {
        Settings settings = WaybillUrl.parse("waybill://a?user=j%C3%BC%3Bx%3D1&password=a+b%26c;d=e?&")
                .settings();
        assertThat(settings.get(Setting.USER)).isEqualTo("jü;x=1");
        assertThat(settings.get(Setting.PASSWORD)).isEqualTo("a+b&c;d=e?");
    }

    @Test
    void settingsGivenLaterOverrideTheUrls() {
        WaybillUrl url =
                WaybillUrl.parse("waybill:mem:a?prefetch=1&user=u").with(Settings.DEFAULTS.with("prefetch", "2"));
        assertThat(url).hasToString("waybill:mem:a?prefetch=2&user=u");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tcp://localhost:61616          | is not a Waybill URL
            waybill:file:                  | names nothing after
            waybill://,                    | names nothing after
            waybill://a:65536              | is not an address
            waybill://a/orders             | is not an address
            waybill://::1                  | is not an address
            waybill://a?prefetch           | has no value
            waybill://a?prefech=1          | The nearest is 'prefetch'
            waybill://a?autoCreate=false   | belongs to the queue manager
            """)
    void aBadUrlIsRefusedWithItsCause(String url, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> WaybillUrl.parse(url))
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tcp://a?password=hunter2",
                "tcp://u:hunter2@a",
                "tcp://a;password=hunter2",
                "tcp://a&password=hunter2",
                "waybill://u:hunter2@a",
                "waybill://u:hunter2,x@a",
                "waybill://u:hunter2?x@a",
                "waybill://a;password=hunter2",
                "waybill://a/password=hunter2",
                "waybill:mem:a&password=hunter2",
                "waybill:file:a;password=hunter2",
                "waybill://a?user=u;password=hunter2",
                "waybill://a?prefetch=1?password=hunter2",
                "waybill://a?password=x&hunter2",
                "waybill://a?password=%hunter2",
                "waybill://a?pasword=hunter2",
                "waybill://a?user.u.password=hunter2"
            })
    void aMistypedUrlIsRefusedWithoutItsPassword(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> WaybillUrl.parse(url))
                .withMessageNotContaining("hunter2")
                .withNoCause();
    }

    @Test
    void aPrintedUrlHidesSecretsAndStaysOnOneLine() {
        assertThat(WaybillUrl.parse("waybill:mem:a\nb?PASSWORD=hunter2&user.u.password=hunter2&user=x%0Ay"))
                .hasToString("waybill:mem:a\\u000ab?password=***&user=x\\u000ay&user.u.password=***");
    }

    @Test
    void aWindowsDirectoryThatLostItsBackslashesIsRefused() {
        for (String url : new String[] {"waybill:file:C:ProgramDatawaybill", "waybill:file:data\test"}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> WaybillUrl.parse(url))
                    .withMessageContaining("backslashes");
        }
    }
}
