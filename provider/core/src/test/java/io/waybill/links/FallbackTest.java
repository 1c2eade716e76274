package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.behaviour.LoggedErrors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The five reasons for which a dead letter goes to the system queue in place of the application's. */
class FallbackTest extends Fleet {

    @ParameterizedTest
    @CsvSource({
        "failed, maxBytes=1, It is full",
        "secret, kind=any, lacks the right 'send'",
        "missing, kind=any, does not exist",
        "failed, kind=nontransactional, It is non-transactional",
        "failed, signatureRequired=true, requires signed or encrypted",
        "failed, privacy=body, requires signed or encrypted"
    })
    void theLogSaysWhich(String chosen, String setting, String cause) throws Exception {
        Office hq = office("hq");
        Office shop = office(
                "shop",
                "user.root.password=secret",
                "user.root.roles=till",
                "role.till.send=hq\\*,failed,missing",
                "role.till.receive=*",
                "role.till.create=*",
                "role.till.administer=*",
                "peer.hq.url=" + hq.url());
        hq.peer("shop");
        shop.queue("secret");
        shop.queue("failed", setting);
        try (LoggedErrors errors = new LoggedErrors()) {
            shop.mail("sale").deadLetterQueue(chosen).commitTo(SALES);
            hq.rejectNext("sales");

            assertThat(classOf(shop.take(Msmq.SYSTEM_DEADXACT))).isEqualTo(MessageClass.NACK_RECEIVE_REJECTED);
            assertThat(errors.lines()).singleElement().asString().contains("'" + chosen + "'", cause);
            assertThat(deadLetters()).isEmpty();
        }
    }
}
