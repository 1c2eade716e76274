package io.waybill.network.wire;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.protocol.Event;
import org.jspecify.annotations.Nullable;

/** The fields of each event. */
final class EventLayouts {
    static final Layouts<Event> ALL = new Layouts<Event>(32)
            .add(
                    Event.Lost.class,
                    (e, out) -> Fields.putRefusal(e.why(), out),
                    in -> new Event.Lost(Fields.refusal(in)))
            .add(Event.Delivery.class, EventLayouts::writeDelivery, EventLayouts::readDelivery)
            .add(Event.Recall.class, (e, out) -> out.putVarLong(e.consumer()), in -> new Event.Recall(in.getVarInt()))
            .add(
                    Event.ConsumerEnded.class,
                    (e, out) -> Fields.putRefusal(e.why(), out.putVarLong(e.consumer())),
                    in -> new Event.ConsumerEnded(in.getVarInt(), Fields.refusal(in)))
            .add(Event.Recheck.class, new Event.Recheck());

    private EventLayouts() {}

    /** Returns the body that travels with a delivery, or null if the client must fetch it. */
    static byte @Nullable [] payload(Event.Delivery delivery) {
        Body body = delivery.envelope().body();
        return body.length() <= Body.PIECE_BYTES ? body.bytes() : null;
    }

    private static void writeDelivery(Event.Delivery delivery, Encoder out) {
        out.putVarLong(delivery.consumer()).putVarLong(delivery.generation()).putVarLong(delivery.tag());
        out.putVarLong(delivery.deliveryCount())
                .putVarLong(delivery.remainingMs())
                .putBoolean(delivery.durable())
                .putBoolean(delivery.last());
        Envelope envelope = delivery.envelope();
        (envelope.body().isStored() ? envelope : envelope.withBody(Body.EMPTY)).write(out, false);
        out.putBoolean(payload(delivery) != null);
    }

    private static Event.Delivery readDelivery(Decoder in) {
        int consumer = in.getVarInt();
        int generation = in.getVarInt();
        long tag = in.getVarLong();
        int deliveryCount = in.getVarInt();
        long remainingMs = in.getVarLong();
        boolean durable = in.getBoolean();
        boolean last = in.getBoolean();
        Envelope envelope = Envelope.read(in);
        if (in.getBoolean()) {
            byte[] bytes = Fields.payload(in);
            envelope = envelope.withBody(new Body(envelope.body().id(), bytes.length, bytes));
        }
        return new Event.Delivery(consumer, generation, tag, envelope, deliveryCount, remainingMs, durable, last);
    }
}
