package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.error.Refusal;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.BodyType;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.Requests;
import io.waybill.message.Seal;
import io.waybill.message.Stamp;
import io.waybill.message.Transit;
import io.waybill.protocol.LinkFrame;
import io.waybill.security.Keys;
import io.waybill.security.Sealing;
import jakarta.jms.JMSException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What no queue manager would send costs its sender that message or its link, and nothing else. */
class BadPeerTest extends Fleet {
    private Office hq;
    private Office shop;

    @BeforeEach
    void link() throws JMSException {
        hq = office("hq", "maxMessageSize=1MiB", "memoryLimit=1MiB").peer("bad");
        shop = office("shop").dial(hq).peer("bad", "via=hq");
    }

    private static Head head(Requests requests, Map<String, Object> properties) {
        return Head.encode(new Headers(
                UUID.randomUUID(),
                BodyType.BYTES,
                true,
                4,
                0,
                0,
                0,
                Address.queue("sales"),
                null,
                "ID:1",
                null,
                requests,
                properties));
    }

    private static Transit transit(String destination, String queue, long group) {
        return new Transit("bad", destination, queue, List.of(), Transit.Times.NONE, group, 0, null, null, null);
    }

    private static Envelope plain(Body body, Transit transit) {
        return new Envelope(head(Requests.NONE, Map.of()), body, null, "bad\\", UUID.randomUUID(), transit);
    }

    private static LinkFrame.Batch batch(long sequence, Envelope envelope, boolean open) {
        return new LinkFrame.Batch(
                0, sequence - 1, 0, List.of(new LinkFrame.Consignment(sequence, envelope, open, true)), open);
    }

    private void assertOthersAreServed() throws JMSException {
        hq.mail("kettle 20").sendTo("queue://shop/prices");
        assertThat(text(shop.take("prices"))).isEqualTo("kettle 20");
    }

    @Test
    void aFinalWordIsNoWayRoundTheLimitOnSize() throws Exception {
        try (ScriptedPeer bad = new ScriptedPeer("bad", hq)) {
            for (int index = 0; index < 2; index++) {
                bad.say(new LinkFrame.Piece(0, index, new byte[Body.PIECE_BYTES], true, null, null));
                bad.next(LinkFrame.Confirm.class);
            }
            bad.say(batch(
                    1, plain(Body.stored(1, 2 * Body.PIECE_BYTES), transit("shop", Transit.FINAL_WORD, 0)), false));
            LinkFrame.Confirm answer = bad.next(LinkFrame.Confirm.class);

            assertOthersAreServed();
            assertThat(answer.objections()).hasSize(1);
        }
    }

    @Test
    void aRelayCannotHaveAPrivateBodyDecryptedAndSentBackToIt() throws Exception {
        Sealing sealing = new Sealing(Keys.parse(hq.links().createKey()), 5);
        byte[] relayed = sealing.piece("card 4000 1234".getBytes(StandardCharsets.UTF_8));
        try (ScriptedPeer bad = new ScriptedPeer("bad", hq)) {
            bad.say(new LinkFrame.Piece(0, 0, relayed, true, "hq", sealing.lastWrapping()));
            bad.next(LinkFrame.Confirm.class);
            bad.say(batch(1, plain(Body.stored(1, relayed.length), transit("bad", "mine", 0)), false));

            assertThat(bad.next(Object.class)).isInstanceOf(Refusal.class);
            assertThat(hq.depth("OUTGOING$;bad")).isZero();
        }
    }

    @Test
    void anEndlessTransactionIsNotHeldInMemoryWhereverItsBytesAre() throws Exception {
        Seal padding = new Seal(List.of(), List.of("x".repeat(1_000_000)));
        Requests signed = new Requests(0, null, 0, null, Requests.UNSET, false, 1, 0, null, MessageClass.NORMAL, null);
        Envelope envelope = new Envelope(
                head(signed, Map.of()),
                Body.EMPTY,
                null,
                "bad\\",
                UUID.randomUUID(),
                transit("shop", "sales", 1).leaving(0, padding));
        try (ScriptedPeer bad = new ScriptedPeer("bad", hq)) {
            long stored = 0;
            for (int sequence = 1; sequence <= 10; sequence++) {
                bad.say(batch(sequence, envelope, true));
                Object answer;
                do {
                    answer = bad.next(LinkFrame.class);
                } while (!(answer instanceof LinkFrame.Confirm));
                stored = ((LinkFrame.Confirm) answer).received();
            }
            assertThat(stored).isPositive();
        }
    }

    @Test
    void aPeerThatNeverActsOnObjectionsLosesItsLink() throws Exception {
        Office small = office("small", "maxTransactionMessages=10").peer("other");
        Envelope forged = plain(Body.EMPTY, transit("small", "sales", 1));
        try (ScriptedPeer other = new ScriptedPeer("other", small)) {
            Object answer;
            long sequence = 0;
            do {
                List<LinkFrame.Consignment> messages = new ArrayList<>();
                while (messages.size() < 4_000) {
                    messages.add(new LinkFrame.Consignment(++sequence, forged, true, false));
                }
                other.say(new LinkFrame.Batch(0, sequence - messages.size(), 0, messages, true));
                answer = other.next(Object.class);
            } while (answer instanceof LinkFrame.Confirm && sequence < 100_000);

            assertThat(answer).asString().contains("does not act on objections");
        }
    }

    @Test
    void noMixtureOfFieldsStopsAQueueManager() throws Exception {
        hq.queue("full", "maxMessages=1");
        hq.links().createKey();
        Random random = new Random(Long.getLong("badPeer.seed", 1));
        for (int line = 0; line < Integer.getInteger("badPeer.lines", 10); line++) {
            try (ScriptedPeer bad = new ScriptedPeer("bad", hq)) {
                List<LinkFrame.Consignment> messages = new ArrayList<>();
                for (int sequence = 1; sequence <= 200; sequence++) {
                    messages.add(new LinkFrame.Consignment(
                            sequence, mixture(random), random.nextBoolean(), random.nextBoolean()));
                }
                bad.say(new LinkFrame.Batch(0, 0, 0, messages, false));
                while (!(bad.next(LinkFrame.class) instanceof LinkFrame.Confirm)) {
                    // What waits for this peer is left unanswered.
                }
            }
            hq.advance(1_000);
            assertOthersAreServed();
            hq.admin().purgeQueue("OUTGOING$;bad");
            hq.admin().purgeQueue("full");
        }
    }

    private static Envelope mixture(Random random) {
        Requests requests = new Requests(
                random.nextInt(256),
                oneOf(random, null, name(random)),
                random.nextInt(6) - 1,
                oneOf(random, null, name(random)),
                oneOf(random, -1L, 0L, Long.MAX_VALUE - 1),
                random.nextBoolean(),
                oneOf(random, 0, 0, 0, 1, 9),
                oneOf(random, 0, 0, 0, 5, 9),
                oneOf(random, null, null, "connector"),
                oneOf(random, MessageClass.values()),
                null);
        Map<String, Object> properties = new HashMap<>();
        properties.put("t", oneOf(random, null, "ticket", number(random), number(random)));
        properties.put("q", oneOf(random, null, name(random)));
        Stamp stamp = new Stamp(
                oneOf(random, MessageClass.values()), false, random.nextBoolean(), null, name(random), null, null);
        Transit transit = new Transit(
                oneOf(random, "bad", "bad", "bad", "bad", "shop", "hq", ""),
                oneOf(random, "hq", "hq", "shop", "shop", "bad", "nowhere", "*", ""),
                oneOf(random, "sales", "full", Transit.FINAL_WORD, name(random)),
                oneOf(random, List.of(), List.of(), List.of("hq"), List.of("")),
                oneOf(random, Transit.Times.NONE, new Transit.Times(time(random), time(random), time(random))),
                number(random),
                number(random),
                oneOf(random, null, name(random)),
                oneOf(random, null, "hq\\", "", "bad\\ann"),
                oneOf(random, null, new Seal(List.of("a..b..c"), List.of("a..b"))));
        return new Envelope(
                head(oneOf(random, Requests.NONE, requests, requests), properties),
                oneOf(random, Body.EMPTY, Body.inline(new byte[300])),
                oneOf(random, null, stamp),
                "bad\\",
                UUID.randomUUID(),
                transit);
    }

    private static String name(Random random) {
        String queue = oneOf(
                random,
                "acks",
                "full",
                "",
                "a,b",
                "DL=x",
                "full;JOURNAL",
                "TEMPORARY$;1",
                "SUBSCRIPTION$;",
                "OUTGOING$;shop",
                "AWAITING$;",
                Transit.FINAL_WORD,
                Msmq.SYSTEM_DEADLETTER);
        return oneOf(random, "", "", "queue://bad/", "queue://shop/", "hq\\", "queue://", "DIRECT=") + queue;
    }

    private static long number(Random random) {
        return oneOf(random, 0L, 0L, 1L, 2L, -1L, Long.MAX_VALUE, Long.MIN_VALUE);
    }

    private static long time(Random random) {
        return oneOf(random, 0L, 1L, 1_500L, Long.MAX_VALUE - 1, Long.MAX_VALUE);
    }

    @SafeVarargs
    private static <T> T oneOf(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
