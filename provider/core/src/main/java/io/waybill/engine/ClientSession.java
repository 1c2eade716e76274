package io.waybill.engine;

import io.waybill.message.Body;
import io.waybill.protocol.Receipt;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One session, as the engine knows it. */
final class ClientSession {
    final int id;
    final Client client;
    final Outbox outbox;
    final Set<Receiver> receivers = new LinkedHashSet<>();
    /** The sends of its local transaction. */
    Work local = new Work();

    @Nullable
    Branch branch;

    @Nullable
    Staging staging;

    /** The gate of its last request that wanted no answer, which a sync or a close waits for. */
    long unansweredGate;

    /** The stored bodies on the page that it last browsed. */
    Set<Long> browsedBodies = Set.of();

    /** A large body that is arriving in pieces. */
    record Staging(long bodyId, int pieces, long length, boolean durable) {
        Body body() {
            return Body.stored(bodyId, (int) length);
        }
    }

    ClientSession(int id, Client client, Effects effects) {
        this.id = id;
        this.client = client;
        this.outbox = new Outbox(effects, client.events);
    }

    @Nullable
    String user() {
        return client.user;
    }

    /** Takes the deliveries that the receipts cover away from their consumers. */
    List<Entry> take(List<Receipt> receipts) {
        List<Entry> taken = new ArrayList<>();
        for (Receipt receipt : receipts) {
            Receiver receiver = client.receivers.get(receipt.consumer());
            if (receiver != null) {
                receiver.take(receiver.session.equals(this) ? 0 : receipt.tag(), receipt.tag(), taken);
                receiver.session.forgetIfDone(receiver);
            }
        }
        return taken;
    }

    void forgetIfDone(Receiver receiver) {
        if (receiver.closed && receiver.begun.isEmpty()) {
            receivers.remove(receiver);
            client.receivers.remove(receiver.id);
        }
    }
}
