package io.waybill.store.h2;

import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.store.Deliveries;
import io.waybill.store.Effect;
import io.waybill.store.Found;
import io.waybill.store.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Makes random batches that are valid for a model, and applies them to it. */
final class Workload {
    static final int QUEUES = 4;
    static final int TIMES = 50;
    static final int CORRELATION_IDS = 6;

    /** Each batch sets this record to its number, so that a test can tell how many survived. */
    static final String COUNT = "batches";

    final List<Long> bodyIds = new ArrayList<>();
    private final Random random;
    private final Set<Long> staged = new HashSet<>();
    private Model model = new Model();
    private List<Effect> batch = new ArrayList<>();
    private long nextId = QUEUES + 1;

    Workload(Random random) {
        this.random = random;
    }

    void continueFrom(Model recovered) {
        model = recovered;
        staged.clear();
    }

    List<Effect> batch(int number) {
        batch = new ArrayList<>();
        for (int steps = random.nextInt(40) == 0 ? 300 : 1 + random.nextInt(6); steps > 0; steps--) {
            step();
        }
        if (batch.stream().anyMatch(Effect::durable)) {
            add(new Effect.SetRecord(
                    COUNT, ByteBuffer.allocate(4).putInt(number).array()));
        }
        model.endBatch();
        return batch;
    }

    private void step() {
        int choice = random.nextInt(100);
        Row row = anyRow();
        if (row == null || choice < 32) {
            put(random.nextInt(4) > 0, Body.inline(bytes(random.nextInt(10) == 0 ? 20_000 : 2_000)));
        } else if (choice < 38) {
            putSharedBody();
        } else if (choice < 42) {
            releaseStaged();
        } else if (choice < 75) {
            remove(row);
        } else if (choice < 88) {
            Deliveries deliveries = random.nextInt(5) == 0
                    ? Deliveries.NONE
                    : new Deliveries(random.nextInt(3), random.nextInt(2), random.nextBoolean(), random.nextInt(2));
            add(new Effect.SetDeliveries(row.queueId(), row.key(), deliveries, row.durable()));
        } else if (choice < 95) {
            replace(row);
        } else {
            add(new Effect.SetRecord("record " + random.nextInt(8), random.nextBoolean() ? bytes(100) : null));
        }
    }

    private Row anyRow() {
        long near = random.nextBoolean() ? nextId - random.nextInt(10) : random.nextLong(nextId);
        Map.Entry<Long, Found> entry = model.rows.ceilingEntry(Row.key(lane(), Math.max(0, near)));
        return entry == null ? null : entry.getValue().row();
    }

    private int lane() {
        return List.of(0, 5, 5, Row.DELAYED_LANE).get(random.nextInt(4));
    }

    private void put(boolean durable, Body body) {
        put(1 + random.nextInt(QUEUES), Row.key(lane(), nextId++), durable, body);
    }

    private void put(long queueId, long key, boolean durable, Body body) {
        String correlationId = random.nextInt(4) == 0 ? null : "c" + random.nextInt(CORRELATION_IDS);
        Envelope envelope = Rows.envelope(Row.sequence(key), correlationId, body);
        long expiresAtMs = random.nextInt(3) == 0 ? random.nextInt(TIMES) : Row.NEVER;
        long deliverAtMs = Row.lane(key) == Row.DELAYED_LANE ? random.nextInt(TIMES) : 0;
        add(new Effect.PutRow(
                new Row(queueId, key, envelope, durable, random.nextBoolean(), nextId, expiresAtMs, deliverAtMs)));
        if (body.isStored()) {
            add(new Effect.HoldBody(body.id(), 1, durable));
        }
    }

    private void putSharedBody() {
        long id = nextId++;
        boolean durable = random.nextInt(4) > 0;
        bodyIds.add(id);
        staged.add(id);
        add(new Effect.HoldBody(id, 1, false));
        int length = 0;
        if (random.nextInt(30) == 0) {
            add(new Effect.PutPiece(id, 0, Rows.content(id, Body.PIECE_BYTES), durable));
            length = Body.PIECE_BYTES;
        }
        byte[] last = Rows.content(id, 1 + random.nextInt(9_000));
        add(new Effect.PutPiece(id, length / Body.PIECE_BYTES, last, durable));
        Body body = new Body(id, length + last.length, length == 0 && random.nextBoolean() ? last : null);
        for (int rows = random.nextInt(4); rows > 0; rows--) {
            put(durable && random.nextInt(4) > 0, body);
        }
    }

    private void releaseStaged() {
        for (long id : staged) {
            add(new Effect.HoldBody(id, -1, false));
        }
        staged.clear();
    }

    private void remove(Row row) {
        add(new Effect.RemoveRow(row.queueId(), row.key(), row.durable()));
        release(row);
    }

    /** The body's holds may pass through zero on the way, which must not delete it. */
    private void replace(Row row) {
        if (random.nextBoolean()) {
            remove(row);
        } else {
            release(row);
        }
        put(
                row.queueId(),
                row.key(),
                row.durable(),
                random.nextBoolean() ? row.envelope().body() : Body.inline(bytes(50)));
    }

    private void release(Row row) {
        if (row.envelope().body().isStored()) {
            add(new Effect.HoldBody(row.envelope().body().id(), -1, row.durable()));
        }
    }

    private byte[] bytes(int most) {
        return Rows.content(random.nextLong(), random.nextInt(most));
    }

    private void add(Effect effect) {
        batch.add(effect);
        model.apply(effect);
    }
}
