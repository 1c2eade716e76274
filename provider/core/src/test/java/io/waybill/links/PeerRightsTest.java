package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.admin.PeerInfo;
import io.waybill.engine.Engine;
import io.waybill.network.Identity;
import io.waybill.security.Rights;
import io.waybill.settings.Settings;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerRightsTest extends Fleet {
    private static final String[] GUARDED = {
        "user.root.password=secret",
        "user.root.roles=all",
        "role.all.send=*",
        "role.all.receive=*",
        "role.all.create=*",
        "role.all.administer=*",
        "role.shops.send=sales,new",
        "role.managers.send=payroll",
        "user.shop\\root.roles=managers",
        "peer.shop.password=till",
        "peer.shop.roles=shops",
        "queue.sales.kind=any",
        "queue.payroll.kind=any"
    };

    private static MessageClass fate(Office from, String queue) throws JMSException {
        from.mail("sale").acknowledge(Msmq.ACK_FULL_REACH_QUEUE).sendTo(queue);
        return classOf(from.take(Office.ACKS));
    }

    @Test
    void aForwardedSenderHasItsPeersRolesAndItsOwnButNotThoseOfALocalNamesake() throws Exception {
        Office hq = office("hq", GUARDED);
        Office shop = office("shop", "user.root.password=secret", "peer.hq.url=" + hq.url(), "peer.hq.password=till");
        hq.queue("secret");

        assertThat(fate(shop, SALES)).isEqualTo(MessageClass.ACK_REACH_QUEUE);
        assertThat(property(hq.take("sales"), "JMSXUserID")).isEqualTo("shop\\root");
        assertThat(fate(shop, "queue://hq/payroll")).isEqualTo(MessageClass.ACK_REACH_QUEUE);
        assertThat(fate(shop, "queue://hq/secret")).isEqualTo(MessageClass.NACK_ACCESS_DENIED);
        assertThat(fate(shop, "queue://hq/new")).isEqualTo(MessageClass.NACK_BAD_DST_Q);
        assertThat(deadLetters()).containsExactly("hq/" + Msmq.SYSTEM_DEADLETTER, "shop/" + Msmq.SYSTEM_DEADLETTER);
    }

    @Test
    void acknowledgmentsAndRoutesAreNoWayRoundARight() throws Exception {
        Office hq = office("hq", GUARDED);
        Office shop = office("shop", "peer.hq.url=" + hq.url(), "peer.hq.password=till", "peer.*.via=hq");
        hq.peer("other");
        assertThat(fate(shop, "queue://other/prices")).isEqualTo(MessageClass.NACK_ACCESS_DENIED);
        for (String adminQueue : List.of("queue://hq/payroll", "queue://other/prices")) {
            shop.mail("sale")
                    .acknowledge(Msmq.ACK_POS_ARRIVAL)
                    .with(Msmq.ADMIN_QUEUE, adminQueue)
                    .sendTo(SALES);
        }
        assertThat(hq.take(Msmq.SYSTEM_DEADLETTER, 2))
                .allMatch(ack -> ((String) property(ack, Msmq.REASON)).contains("lacks the right"));
        assertThat(hq.depth("payroll") + hq.depth("OUTGOING$;other")).isZero();
    }

    @Test
    void aPeerCannotSpeakAsAnother() throws Exception {
        Office hq = office("hq").peer("shop");
        Office rogue = office("rogue").dial(hq);
        Office impostor = office("shop").dial(rogue).peer("hq", "via=rogue");

        assertThat(fate(impostor, SALES)).isEqualTo(MessageClass.NACK_ACCESS_DENIED);
        Office.eventually(() -> assertThat(deadLetters()).containsExactly("shop/" + Msmq.SYSTEM_DEADLETTER));
        assertThat(hq.depth("sales") + hq.depth("OUTGOING$;shop")).isZero();
    }

    @Test
    void aPeerIsAddedAndRevokedWithNoRestartAndStaysRevokedAfterOne() throws Exception {
        Office hq = onDisk("hq", GUARDED);
        Office shop = office("shop").peer("hq", "url=" + hq.url(), "password=wrong");
        Office.eventually(() -> assertThat(shop.about("hq").lastError())
                .contains("another password")
                .doesNotContain("wrong"));
        shop.peer("hq", "password=till");
        assertThat(fate(shop, SALES)).isEqualTo(MessageClass.ACK_REACH_QUEUE);

        hq.links().removePeer("SHOP");
        shop.awaitLink("hq", PeerInfo.State.DOWN);
        hq.crash();
        hq.start();
        assertThat(hq.links().peers()).isEmpty();
        hq.peer("shop", "password=till", "roles=shops");
        assertThat(hq.about("shop").settings()).containsEntry("password", "***");
        assertThat(fate(shop, SALES)).isEqualTo(MessageClass.ACK_REACH_QUEUE);
        assertThat(hq.depth("sales")).isEqualTo(2);
    }

    @Test
    void overTlsACertificateProvesOnlyThePeerThatItNames() throws Exception {
        Identity hqIdentity = Identity.generate(directory, "hq", "EC");
        Identity shopIdentity = Identity.generate(directory, "shop", "EC");
        Path hqCertificate = Files.writeString(directory.resolve("hq.pem"), hqIdentity.certificate());
        Path shopCertificate = Files.writeString(directory.resolve("shop.pem"), shopIdentity.certificate());
        Office hq = office(
                "hq",
                "tlsCertificate=" + hqIdentity.pkcs12(),
                "tlsPassword=" + Identity.PASSWORD,
                "tlsTrust=" + shopCertificate,
                "user.root.password=secret");
        hq.peer("shop").peer("rogue");
        String[] certified = {
            "tlsCertificate=" + shopIdentity.pkcs12(),
            "tlsPassword=" + Identity.PASSWORD,
            "peer.hq.url=" + hq.url().replace("waybill:", "waybills:")
        };

        Office shop = office("shop", certified);
        Office.eventually(() -> assertThat(shop.about("hq").lastError()).containsIgnoringCase("certif"));
        assertThat(fate(shop.peer("hq", "tlsTrust=" + hqCertificate), SALES)).isEqualTo(MessageClass.ACK_REACH_QUEUE);
        Office rogue = office("rogue", certified).peer("hq", "tlsTrust=" + hqCertificate);
        Office.eventually(() -> assertThat(rogue.about("hq").lastError()).contains("no peer of this name"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "hq | url=waybill:mem:other | waybills://HOST:PORT",
                "hq | rolls=shops | nearest is 'roles'",
                "hq | roles=shops | not defined",
                "hq | keys=abc | not a whole key",
                "* | url=waybill://127.0.0.1 | default route",
                "h q | via=relay | cannot name",
                "shop | via=relay | is this queue manager"
            })
    void aBadPeerIsRefusedWithTheCause(String name, String setting, String cause) {
        assertThatThrownBy(() -> office("shop").peer(name, setting)).hasMessageContaining(cause);
        assertThatThrownBy(() -> office("shop", "peer." + name + "." + setting))
                .hasMessageContaining(cause.replace("'roles'", "'peer.hq.roles'"));
    }

    /** Asks the rule itself, so that a fault in it cannot dial another machine. */
    @Test
    void aLinkToAnotherMachineNeedsTls() {
        Settings clear =
                Settings.DEFAULTS.with("name", "shop").with("peer.hq.url", "waybill://127.0.0.1,hq.example.com");
        assertThatThrownBy(() -> Engine.checkLinks(clear, Rights.UNRESTRICTED)).hasMessageContaining("needs TLS");
        Engine.checkLinks(clear.with("plaintext", "true"), Rights.UNRESTRICTED);
    }

    @Test
    void onlyAnAdministratorOfEverythingSeesOrChangesLinks() throws Exception {
        Office shop = office("shop", "user.root.password=secret", "user.root.roles=some", "role.some.administer=a*");
        assertThatThrownBy(() -> shop.peer("hq")).isInstanceOf(JMSSecurityException.class);
        assertThatThrownBy(() -> shop.links().identity()).isInstanceOf(JMSSecurityException.class);
    }
}
