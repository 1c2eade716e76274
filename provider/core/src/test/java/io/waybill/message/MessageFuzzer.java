package io.waybill.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import java.util.Arrays;

/** A Jazzer target: any bytes are refused as malformed, or are a message that can be read in full and sent on. */
public final class MessageFuzzer {
    private MessageFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Envelope envelope = validOrNull(input);
        if (envelope != null) {
            checkFieldsReadInPlace(envelope.head());
            readEverything(envelope);
            byte[] again = encode(envelope);
            require(Arrays.equals(again, encode(Envelope.read(new Decoder(again)))), "An envelope changes on its way");
        }
    }

    static Envelope validOrNull(byte[] input) {
        try {
            Envelope envelope = Envelope.read(new Decoder(input));
            envelope.head().validate();
            return envelope;
        } catch (Refusal refusal) {
            if (refusal.code() != ErrorCode.MALFORMED) {
                throw refusal;
            }
            return null;
        }
    }

    static byte[] encode(Envelope envelope) {
        Encoder out = new Encoder(0);
        envelope.write(out, true);
        return out.toByteArray();
    }

    private static void checkFieldsReadInPlace(Head head) {
        Headers headers = head.headers();
        Object group = headers.properties().get(Head.GROUP_ID);
        require(
                head.persistent() == headers.persistent()
                        && head.priority() == headers.priority()
                        && head.bodyType() == headers.bodyType()
                        && head.timeToLiveMs() == headers.timeToLiveMs()
                        && head.delayMs() == headers.delayMs()
                        && head.requests().equals(headers.requests())
                        && (group == null
                                ? head.groupId() == null
                                : group.toString().equals(head.groupId())),
                "A field read in place differs from the decoded one");
        Head.encode(headers).validate();
    }

    private static void readEverything(Envelope envelope) {
        for (String name : ReceivedProperties.names(envelope)) {
            ReceivedProperties.get(envelope, 1, name);
        }
        for (String name : ReceivedProperties.MSMQ_FIELDS) {
            ReceivedProperties.get(envelope, 1, name);
        }
        for (Lookup.Field field : Lookup.Field.values()) {
            field.of(envelope.head());
        }
        require(envelope.size() > 0 && envelope.body().pieces() >= 0, "A size is negative");
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(otherwise);
        }
    }
}
