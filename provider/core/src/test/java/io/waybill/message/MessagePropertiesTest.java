package io.waybill.message;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

class MessagePropertiesTest {
    private static final UUID ID = new UUID(1, 2);
    private static final int PROPERTY_TYPES = 9;
    private static final int BODY_TYPES = 11;

    @Property(seed = "1", tries = 300)
    void anEnvelopeComesBackAsItWasSent(@ForAll Random random) {
        Headers headers = headers(random);
        Envelope sent = envelope(random, headers);
        byte[] bytes = MessageFuzzer.encode(sent);
        Envelope received = MessageFuzzer.validOrNull(bytes);
        assertThat(received).usingRecursiveComparison().isEqualTo(sent);
        assertThat(received.head().headers())
                .usingRecursiveComparison()
                .withEqualsForType(Double::equals, Double.class)
                .withEqualsForType(Float::equals, Float.class)
                .isEqualTo(headers);
        MessageFuzzer.fuzzerTestOneInput(bytes);
    }

    @Property(seed = "2")
    void valuesKeepTheirTypeAndOrder(@ForAll Random random) {
        Map<String, Object> values = values(random, BODY_TYPES);
        Encoder out = new Encoder(0);
        Values.writeMap(values, out);
        Map<String, Object> read = Values.readMap(new Decoder(out.toByteArray()));
        assertThat(read.keySet()).containsExactlyElementsOf(values.keySet());
        assertThat(Arrays.deepEquals(read.values().toArray(), values.values().toArray()))
                .isTrue();
    }

    @Property(seed = "3", tries = 100)
    void anEnvelopeCutShortAnywhereIsMalformed(@ForAll Random random) {
        byte[] bytes = MessageFuzzer.encode(envelope(random, headers(random)));
        for (int length = 0; length < bytes.length; length++) {
            assertThat(MessageFuzzer.validOrNull(Arrays.copyOf(bytes, length))).isNull();
        }
    }

    @Property(seed = "4", tries = 10_000)
    void aDamagedEnvelopeIsMalformedOrFullyReadable(@ForAll Random random) {
        byte[] bytes = MessageFuzzer.encode(envelope(random, headers(random)));
        for (int count = random.nextInt(1, 4); count > 0; count--) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(random.nextBoolean() ? 12 : 256);
        }
        MessageFuzzer.fuzzerTestOneInput(bytes);
        Statistics.collect(MessageFuzzer.validOrNull(bytes) == null);
        Statistics.coverage(coverage -> coverage.check(true).percentage(share -> share > 15 && share < 85));
    }

    @Property(seed = "5", tries = 5_000)
    void arbitraryBytesAreMalformedOrFullyReadable(@ForAll byte[] bytes) {
        MessageFuzzer.fuzzerTestOneInput(bytes);
    }

    @Example
    void headersThatJmsDoesNotAllowAreMalformed() {
        assertThat(isValid(9, 0, "id", Map.of("p", 1))).isTrue();
        assertThat(isValid(10, 0, "id", Map.of())).isFalse();
        assertThat(isValid(4, -1, "id", Map.of())).isFalse();
        assertThat(isValid(4, 0, 7, Map.of())).isFalse();
        assertThat(isValid(4, 0, "id", Map.of("p", 'c'))).isFalse();
        assertThat(isValid(4, 0, "id", Map.of("p", new byte[1]))).isFalse();
    }

    @Example
    void aTimeToLiveBeyondTheEndOfTimeDoesNotExpireInThePast() {
        assertThat(plain(4, Long.MAX_VALUE, null, Map.of()).expirationMs()).isEqualTo(Long.MAX_VALUE);
    }

    @Example
    void aStoredBodyIsWrittenWithoutItsBytesUnlessAsked() {
        Encoder out = new Encoder(0);
        new Body(7, 3, new byte[3]).write(out, false);
        assertThat(Body.read(new Decoder(out.toByteArray()))).isEqualTo(Body.stored(7, 3));
    }

    private static boolean isValid(
            int priority, long timeToLiveMs, Object correlationId, Map<String, Object> properties) {
        Head head = Head.encode(plain(priority, timeToLiveMs, correlationId, properties));
        return MessageFuzzer.validOrNull(MessageFuzzer.encode(new Envelope(head, Body.EMPTY, null, null, ID))) != null;
    }

    private static Headers plain(
            int priority, long timeToLiveMs, Object correlationId, Map<String, Object> properties) {
        return new Headers(
                ID,
                BodyType.NONE,
                true,
                priority,
                1_000,
                timeToLiveMs,
                0,
                Address.queue("q"),
                null,
                correlationId,
                null,
                Requests.NONE,
                properties);
    }

    private static Envelope envelope(Random random, Headers headers) {
        byte[] content = bytes(random);
        Body body = pick(
                random,
                Body.inline(content),
                Body.stored(1 + duration(random) / 2, random.nextInt(1 << 30)),
                new Body(1, content.length, content));
        Stamp stamp = new Stamp(
                pick(random, MessageClass.values()),
                random.nextBoolean(),
                random.nextBoolean(),
                optionalText(random),
                optionalText(random),
                optionalText(random),
                optionalText(random));
        return new Envelope(Head.encode(headers), body, pick(random, stamp, null), optionalText(random), id(random));
    }

    private static Headers headers(Random random) {
        Requests requests = new Requests(
                random.nextInt(16),
                optionalText(random),
                random.nextInt(-1, 4),
                optionalText(random),
                duration(random) - 1,
                random.nextBoolean(),
                random.nextInt(2),
                random.nextInt(6),
                optionalText(random),
                pick(random, MessageClass.values()),
                optionalText(random));
        return new Headers(
                id(random),
                pick(random, BodyType.values()),
                random.nextBoolean(),
                random.nextInt(10),
                random.nextLong(),
                duration(random),
                duration(random),
                address(random),
                pick(random, address(random), null),
                pick(random, (Object) text(random), bytes(random), null),
                optionalText(random),
                pick(random, requests, Requests.NONE),
                values(random, PROPERTY_TYPES));
    }

    private static Map<String, Object> values(Random random, int types) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (int count = random.nextInt(6); count > 0; count--) {
            long bits = random.nextLong();
            Object[] choices = {
                null,
                bits < 0,
                (byte) bits,
                (short) bits,
                (int) bits,
                bits,
                Float.intBitsToFloat((int) bits),
                Double.longBitsToDouble(bits),
                text(random),
                (char) bits,
                bytes(random)
            };
            values.put(random.nextInt(8) == 0 ? Head.GROUP_ID : text(random), choices[random.nextInt(types)]);
        }
        return values;
    }

    private static Address address(Random random) {
        return new Address(pick(random, Address.Kind.values()), text(random));
    }

    private static long duration(Random random) {
        return pick(random, 0L, Long.MAX_VALUE, random.nextLong() >>> random.nextInt(1, 64));
    }

    private static UUID id(Random random) {
        return new UUID(random.nextLong(), random.nextLong());
    }

    private static String optionalText(Random random) {
        return pick(random, text(random), null);
    }

    private static String text(Random random) {
        StringBuilder text = new StringBuilder();
        for (int count = random.nextInt(5); count > 0; count--) {
            text.append(pick(random, "a", "b", "\0", "é", "\u20AC", "\uD83D", "\uDE00", "\uD83D\uDE00"));
        }
        return text.toString();
    }

    private static byte[] bytes(Random random) {
        byte[] bytes = new byte[random.nextInt(20)];
        random.nextBytes(bytes);
        return bytes;
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
