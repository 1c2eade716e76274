package io.waybill.network;

import static io.waybill.network.Rig.ask;
import static io.waybill.network.Rig.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Body;
import io.waybill.metrics.Certificates;
import io.waybill.network.wire.Samples;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    @TempDir
    static Path directory;

    private static Identity server;
    private static Identity renewed;
    private static Identity ann;

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeAll
    static void generate() {
        server = Identity.generate(directory, "server", "EC");
        renewed = Identity.generate(directory, "renewed", "RSA");
        ann = Identity.generate(directory, "ann", "EC");
    }

    @Test
    void largeBodiesCrossTlsInBothDirections() throws Exception {
        byte[] body = new byte[Body.PIECE_BYTES];
        new Random(1).nextBytes(body);
        rig.endpoint.script = call -> new Reply.Piece(((Request.Send) call.request()).body());
        Channel channel = rig.connect(trusting(server, rig.port(pkcs12(server))));
        List<CompletableFuture<Reply>> echoes = Stream.generate(
                        () -> ask(channel, 1, Samples.send(body, true, Request.Unit.NONE, false)))
                .limit(12)
                .toList();
        for (CompletableFuture<Reply> echo : echoes) {
            assertThat(Arrays.equals(((Reply.Piece) echo.get()).bytes(), body)).isTrue();
        }
    }

    @Test
    void aKeyIsReadInEachFormThatPemFilesHave() throws Exception {
        rig.connect(
                trusting(server, rig.port("tlsCertificate=" + file("\uFEFF" + server.pkcs8() + server.certificate()))));
        rig.connect(trusting(server, rig.port(pem(server, server.older("EC")))));
        rig.connect(trusting(renewed, rig.port(pem(renewed, renewed.older("RSA")))));
        rig.connect(trusting(server, rig.port(pem(server, server.encrypted()) + "&tlsPassword=" + Identity.PASSWORD)));
        assertThat(rig.endpoint.hellos).hasSize(4);
    }

    @Test
    void aServerMustBeTrustedAndBeTheHostThatWasNamed() throws Exception {
        int port = rig.port(pkcs12(server));
        assertThat(rig.refusalToConnect(trusting(renewed, port))).hasMessageContaining("'tlsTrust'");
        assertThat(rig.refusalToConnect("waybills://127.0.0.1:" + port)).hasMessageContaining("'tlsTrust'");
        assertThat(rig.refusalToConnect(trusting(server, port).replace("127.0.0.1", "localhost")))
                .hasMessageContaining("matching localhost");
        assertThat(rig.endpoint.hellos).isEmpty();
    }

    @Test
    void aTrustedClientCertificateNamesTheUser() throws Exception {
        String trust = "&tlsTrust=" + file(ann.certificate() + renewed.certificate());
        String url = trusting(
                server, rig.port(pkcs12(server) + trust + "&user.ann.roles=app&role.app.send=*&user.bob.password=b"));
        rig.connect(url + "&" + pkcs12(ann));
        rig.connect(url + "&user=bob&password=b&" + pkcs12(ann));

        assertThat(rig.refusalToConnect(url + "&user=bob&password=x&" + pkcs12(ann))
                        .code())
                .isEqualTo(ErrorCode.MQ_ERROR_ACCESS_DENIED);
        assertThat(rig.refusalToConnect(url + "&" + pkcs12(renewed))).hasMessageContaining("'renewed' is not a user");
        assertThat(rig.refusalToConnect(url + "&user=bob&password=b")).hasMessageContaining("'tlsCertificate'");
        assertThat(rig.refusalToConnect(url + "&" + pkcs12(server))).hasMessageContaining("'tlsCertificate'");
        assertThat(rig.endpoint.hellos).extracting(Hello::user).containsExactly("ann", "bob");
    }

    @Test
    void theExpiryOfACertificateIsReadFromEitherFormAndOutlastsABrokenFile() throws Exception {
        KeyStore store = KeyStore.getInstance(server.pkcs12().toFile(), Identity.PASSWORD.toCharArray());
        Instant end =
                ((X509Certificate) store.getCertificate("a")).getNotAfter().toInstant();
        Path pem = file(server.certificate());
        Certificates certificates =
                new Certificates(WaybillUrl.parse("waybill:mem:x?nodeCertificate=" + pem + "&" + pkcs12(server))
                        .settings());
        assertThat(certificates.expiries()).isEqualTo(Map.of("tlsCertificate", end, "nodeCertificate", end));
        Files.writeString(pem, "half written");
        assertThat(certificates.expiries()).containsEntry("nodeCertificate", end);
    }

    @Test
    void renewedFilesServeNewConnectionsOnceTheyAgree() throws Exception {
        Path certificate = file(server.certificate());
        Path key = file(server.pkcs8());
        int port = rig.port("tlsCertificate=" + certificate + "&tlsKey=" + key);
        Channel earlier = rig.connect(trusting(server, port) + "&reconnect=false");

        Files.writeString(certificate, renewed.certificate());
        rig.connect(trusting(server, port));
        Files.writeString(key, renewed.pkcs8());
        rig.connect(trusting(renewed, port));

        assertThat(rig.refusalToConnect(trusting(server, port))).hasMessageContaining("'tlsTrust'");
        assertThat(call(earlier, 0, new Request.Sync())).isEqualTo(Reply.DONE);
    }

    @Test
    void theWrongSchemeIsNamed() throws Exception {
        assertThat(rig.refusalToConnect(trusting(server, rig.port("")))).hasMessageContaining("does not use TLS");
        assertThat(rig.refusalToConnect("waybill://127.0.0.1:" + rig.port(pkcs12(server)) + "?connectTimeout=300ms"))
                .hasMessageContaining("waybills://");
        assertThat(rig.refusalToConnect(trusting(server, rig.port("")).replace("waybills", "waybill")))
                .hasMessageContaining("waybills://");
    }

    @Test
    void aFileOfNoUseIsNamedWithItsFault() throws Exception {
        Map<String, String> faults = Map.of(
                "tlsCertificate=" + directory.resolve("absent.pem"),
                "cannot be read",
                "tlsCertificate=" + file("hello"),
                "neither PEM nor PKCS#12",
                "tlsCertificate=" + file(server.certificate()),
                "holds no private key",
                "tlsCertificate=" + server.pkcs12() + "&tlsPassword=guess",
                "password is missing or wrong",
                pem(server, server.encrypted()) + "&tlsPassword=guess",
                "password is missing or wrong",
                pem(server, ann.pkcs8()),
                "does not belong to",
                pkcs12(server) + "&tlsTrust=" + file(ann.pkcs8()),
                "holds no certificate");
        faults.forEach((settings, fault) -> assertThatThrownBy(() -> rig.listen(settings))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(directory.toString(), fault)
                .hasMessageNotContaining("guess"));
    }

    private static String trusting(Identity identity, int port) throws IOException {
        return "waybills://127.0.0.1:" + port + "?tlsTrust=" + file(identity.certificate());
    }

    private static String pkcs12(Identity identity) {
        return "tlsCertificate=" + identity.pkcs12() + "&tlsPassword=" + Identity.PASSWORD;
    }

    private static String pem(Identity identity, String key) throws IOException {
        return "tlsCertificate=" + file(identity.certificate()) + "&tlsKey=" + file(key);
    }

    private static Path file(String content) throws IOException {
        return Files.writeString(Files.createTempFile(directory, "", ".pem"), content);
    }
}
