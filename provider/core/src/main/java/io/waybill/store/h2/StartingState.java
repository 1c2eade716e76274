package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import io.waybill.codec.Strings;
import io.waybill.error.Refusal;
import io.waybill.store.Deliveries;
import io.waybill.store.Found;
import io.waybill.store.Recovered;
import io.waybill.store.disk.Scheduler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the store held on opening. It is read on the keeper's thread, so that its user's thread touches no file. */
final class StartingState implements Recovered {
    private final Map<String, byte[]> records = new TreeMap<>();
    private final Map<Long, Totals> totals = new HashMap<>();
    private final List<Outstanding> outstanding = new ArrayList<>();
    private final Committer committer;
    private final Scheduler scheduler;
    private final CompletableFuture<Refusal> failed;

    StartingState(Tables tables, Committer committer, CompletableFuture<Refusal> failed, Scheduler scheduler) {
        this.committer = committer;
        this.scheduler = scheduler;
        this.failed = failed;
        for (Table.Walk walk = tables.records.walk(); walk.hasEntry(); walk.advance()) {
            records.put(Strings.decode(walk.key(), 0, walk.key().length), walk.value());
        }
        for (Table.Walk walk = tables.durable.totals().walk(); walk.hasEntry(); walk.advance()) {
            totals.put(Keys.part(walk.key(), 0), Formats.readTotals(walk.value()));
        }
        for (Table.Walk walk = tables.outstanding.walk(); walk.hasEntry(); walk.advance()) {
            byte[] stored = Objects.requireNonNull(tables.durable.deliveries().get(walk.key()));
            Deliveries deliveries = Formats.readDeliveries(new Decoder(stored));
            outstanding.add(new Outstanding(Keys.part(walk.key(), 0), Keys.part(walk.key(), 1), deliveries));
        }
    }

    @Override
    public Map<String, byte[]> records() {
        return records;
    }

    @Override
    public Totals totals(long queueId) {
        Totals found = totals.get(queueId);
        return found != null ? found : new Totals(0, 0);
    }

    @Override
    public List<Outstanding> outstanding() {
        return outstanding;
    }

    @Override
    public @Nullable Found row(long queueId, long key) {
        CompletableFuture<Optional<Found>> answer = new CompletableFuture<>();
        committer.submit((Read) contents -> answer.complete(Optional.ofNullable(contents.reads.row(queueId, key))));
        if (scheduler.await(CompletableFuture.anyOf(answer, failed)) instanceof Refusal why) {
            throw why;
        }
        return answer.join().orElse(null);
    }
}
