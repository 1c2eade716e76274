package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.settings.Settings;
import io.waybill.store.Effect;
import io.waybill.store.Found;
import io.waybill.store.Page;
import io.waybill.store.Scan;
import io.waybill.store.Store;
import io.waybill.store.h2.H2Store;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.Mockito;

/** Signed and private messages, through a relay. */
class SealedTest extends Fleet {
    private static final String SECRET = "card 4000 1234 ";

    private Office shop;
    private Office relay;
    private Office hq;

    @BeforeEach
    void linkAndExchangeKeys() throws JMSException {
        shop = office("shop");
        relay = onDisk("relay");
        hq = office("hq");
        relay(shop, relay, hq);
        shop.trust(hq);
        hq.trust(shop);
        relay.admin().pauseQueue(OUTGOING_TO_HQ);
    }

    private Mail sealed(String text) {
        return shop.mail(text)
                .acknowledge(Msmq.ACK_FULL_REACH_QUEUE)
                .with(Msmq.AUTH_LEVEL, "ALWAYS")
                .with(Msmq.PRIV_LEVEL, "BODY_AES");
    }

    @Test
    void theRelayHoldsNoClearTextOfAPrivateBodyOfAnySize() throws Exception {
        List<String> bodies = List.of("", SECRET, SECRET.repeat(200_000));
        for (String body : bodies) {
            sealed(body).sendTo(SALES);
        }
        shop.mail("in the open").sendTo(SALES);
        relay.awaitDepth(OUTGOING_TO_HQ, 4);
        assertThat(relay.browse(OUTGOING_TO_HQ))
                .allMatch(message -> property(message, Msmq.AUTHENTICATED).equals(false));
        relay.crash();
        assertThat(relayHolds("in the open")).isTrue();
        assertThat(relayHolds(SECRET)).isFalse();
        relay.start();
        relay.admin().resumeQueue(OUTGOING_TO_HQ);

        List<Message> arrived = hq.take("sales", 3);
        assertThat(arrived.stream().map(Fleet::text).toList().equals(bodies)).isTrue();
        assertThat(arrived)
                .allMatch(message -> property(message, Msmq.AUTHENTICATED).equals(true));
    }

    private boolean relayHolds(String text) throws IOException {
        try (Stream<Path> files = Files.walk(relay.directory)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, StandardCharsets.ISO_8859_1).contains(text)) {
                    return true;
                }
            }
        }
        return false;
    }

    static Stream<Named<UnaryOperator<Envelope>>> alterations() {
        return Stream.of(
                Named.of(
                        "the body",
                        sent -> sent.withBody(Body.inline(flipped(sent.body().bytes())))),
                Named.of(
                        "the label",
                        sent -> new Envelope(
                                Head.wrap(flipped(sent.head().bytes())),
                                sent.body(),
                                null,
                                sent.sender(),
                                sent.source(),
                                sent.transit())),
                Named.of(
                        "the sender",
                        sent -> new Envelope(
                                sent.head(), sent.body(), null, "shop\\boss", sent.source(), sent.transit())),
                Named.of(
                        "the queue",
                        sent -> sent.withTransit(
                                sent.transit().goingOn("refunds", sent.transit().times(), 0))));
    }

    private static byte[] flipped(byte[] bytes) {
        byte[] changed = bytes.clone();
        changed[changed.length - 1] ^= 1;
        return changed;
    }

    @ParameterizedTest
    @MethodSource("alterations")
    void aMessageAlteredAtTheRelayGoesBackToItsSourceAsItWasSent(UnaryOperator<Envelope> alteration) throws Exception {
        sealed(SECRET).with(Msmq.LABEL, "sale").sendTo(SALES);
        relay.awaitDepth(OUTGOING_TO_HQ, 1);
        relay.close();
        alterStoredMessages(alteration);
        relay.start();
        relay.admin().resumeQueue(OUTGOING_TO_HQ);

        assertThat(classOf(shop.take(Office.ACKS))).isEqualTo(MessageClass.NACK_BAD_SIGNATURE);
        assertThat(deadLetters()).containsExactly("shop/" + Msmq.SYSTEM_DEADLETTER);
        assertThat(text(shop.take(Msmq.SYSTEM_DEADLETTER))).isEqualTo(SECRET);
        assertThat(hq.depth("sales") + hq.depth("refunds")).isZero();
    }

    private void alterStoredMessages(UnaryOperator<Envelope> alteration) {
        Store store = H2Store.open(relay.directory, Settings.DEFAULTS);
        List<Long> queues = store.recovered().records().keySet().stream()
                .filter(key -> key.startsWith("queue/"))
                .map(key -> Long.valueOf(key.substring("queue/".length())))
                .toList();
        store.start(Mockito.mock(Store.Listener.class));
        for (long queue : queues) {
            CompletableFuture<Page> page = new CompletableFuture<>();
            store.scan(new Scan(queue, 0, Page.END, null, null, 10, 1 << 20), page::complete);
            for (Found found : page.join().rows()) {
                store.append(new ArrayList<>(List.of(new Effect.PutRow(
                        found.row().withEnvelope(alteration.apply(found.row().envelope()))))));
            }
        }
        store.close();
    }

    @Test
    void rotatingBothKeysRejectsNothingThatIsQueued() throws Exception {
        sealed("before").sendTo(SALES);
        relay.awaitDepth(OUTGOING_TO_HQ, 1);
        String oldShopKey = shop.links().identity().keys().keySet().iterator().next();
        String newShopKey = shop.links().createKey();
        shop.trust(hq);
        sealed("not yet trusted").sendTo(SALES);
        relay.awaitDepth(OUTGOING_TO_HQ, 2);
        shop.admin().pauseQueue("OUTGOING$;relay");
        sealed("not yet left").sendTo(SALES);
        hq.peer("shop", "keys=" + hq.about("shop").settings().get("keys") + "," + newShopKey);
        shop.links().removeKey(oldShopKey);
        shop.admin().resumeQueue("OUTGOING$;relay");
        relay.admin().resumeQueue(OUTGOING_TO_HQ);

        assertThat(hq.take("sales", 3))
                .extracting(Fleet::text)
                .containsExactly("before", "not yet trusted", "not yet left");
    }

    @ParameterizedTest
    @CsvSource({
        "signatureRequired=true, 0, 5, NACK_BAD_SIGNATURE",
        "privacy=body, 1, 0, NACK_BAD_ENCRYPTION",
        "privacy=none, 0, 1, NACK_BAD_ENCRYPTION",
        "privacy=body, 0, 3, ACK_REACH_QUEUE",
        "signatureRequired=true, 1, 0, ACK_REACH_QUEUE"
    })
    void aQueueSaysWhatItTakesFromNearAndFar(String setting, int authLevel, int privLevel, MessageClass outcome)
            throws Exception {
        relay.admin().resumeQueue(OUTGOING_TO_HQ);
        hq.queue("sales", setting);
        for (Office from : List.of(shop, hq)) {
            from.mail("sale")
                    .acknowledge(Msmq.ACK_FULL_REACH_QUEUE)
                    .with(Msmq.AUTH_LEVEL, authLevel)
                    .with(Msmq.PRIV_LEVEL, privLevel)
                    .sendTo(SALES);
            assertThat(classOf(from.take(Office.ACKS))).isEqualTo(outcome);
            assertThat(from.depth(Msmq.SYSTEM_DEADLETTER)).isEqualTo(outcome.isNegative() ? 1 : 0);
        }
        assertThat(relay.depth(Msmq.SYSTEM_DEADLETTER)).isZero();
    }
}
