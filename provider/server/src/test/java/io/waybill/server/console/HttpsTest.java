package io.waybill.server.console;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.network.socket.Tls;
import io.waybill.settings.WaybillUrl;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest {
    private static final String PASSWORD = "store-secret";

    @TempDir
    static Path directory;

    @BeforeAll
    static void generate() throws Exception {
        generate("first", 10);
        generate("second", 100);
    }

    private static void generate(String name, int days) throws Exception {
        Path store = directory.resolve(name + ".p12");
        String keytool = System.getProperty("java.home") + "/bin/keytool";
        ProcessBuilder command = new ProcessBuilder(
                keytool,
                "-J-XX:TieredStopAtLevel=1",
                "-genkeypair",
                "-alias",
                "a",
                "-keyalg",
                "EC",
                "-ext",
                "san=ip:127.0.0.1",
                "-dname",
                "CN=" + name,
                "-validity",
                String.valueOf(days),
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD);
        assertThat(command.start().waitFor()).isZero();
        byte[] certificate = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray())
                .getCertificate("a")
                .getEncoded();
        Files.writeString(
                directory.resolve(name + ".pem"),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(certificate)
                        + "\n-----END CERTIFICATE-----\n");
    }

    @Test
    void aRenewedCertificateIsServedAndItsExpiryShown() throws Exception {
        Path file = Files.copy(directory.resolve("first.p12"), directory.resolve("renewed.p12"));
        try (Site site = new Site(showing("renewed")).start()) {
            site.client = client(trusting("first"));
            assertThat(daysLeft(site)).isBetween(9.0, 10.0);

            Files.copy(directory.resolve("second.p12"), file, REPLACE_EXISTING);
            site.client = client(trusting("first"));
            assertThatThrownBy(() -> site.get("health")).isInstanceOf(SSLHandshakeException.class);
            site.client = client(trusting("second"));
            assertThat(daysLeft(site)).isBetween(99.0, 100.0);
        }
    }

    @Test
    void whereClientsNeedCertificatesOnlyTheProbesDoWithout() throws Exception {
        try (Site site = new Site(showing("first") + "&" + trusting("second")).start()) {
            site.client = client(trusting("first"));
            assertThat(site.get("health").statusCode()).isEqualTo(200);
            assertThat(site.get("metrics").statusCode()).isEqualTo(403);
            assertThat(site.post("has-users", "{}").statusCode()).isEqualTo(403);

            site.client = client(trusting("first") + "&" + showing("second"));
            assertThat(site.post("has-users", "{}").statusCode()).isEqualTo(200);
        }
    }

    private static double daysLeft(Site site) throws Exception {
        String series = "waybill_certificate_expiry_seconds{setting=\"tlsCertificate\"} ";
        String line = site.get("metrics")
                .body()
                .lines()
                .filter(each -> each.startsWith(series))
                .findAny()
                .orElseThrow();
        return Double.parseDouble(line.substring(series.length())) / 86_400;
    }

    private static String showing(String name) {
        return "tlsCertificate=" + directory.resolve(name + ".p12") + "&tlsPassword=" + PASSWORD;
    }

    private static String trusting(String name) {
        return "tlsTrust=" + directory.resolve(name + ".pem");
    }

    private static HttpClient client(String query) {
        Tls tls = new Tls(WaybillUrl.parse("waybills://127.0.0.1?" + query).settings());
        return HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(tls.current())
                .build();
    }
}
