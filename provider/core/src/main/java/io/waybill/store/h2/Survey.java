package io.waybill.store.h2;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Body;
import io.waybill.settings.Settings;
import io.waybill.store.Effect;
import io.waybill.store.Remains;
import io.waybill.store.Row;
import io.waybill.store.disk.Damage;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.StoreThreads;
import io.waybill.store.h2.LogTail.Place;
import io.waybill.store.log.DamagedLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads every record of a stopped store, and of its log, and can copy those that are whole to a new directory. Indexes,
 * totals and holds are only checked: the copy gets its own.
 */
public final class Survey implements Remains {
    private final Disk disk;
    private final DamagedFile file;
    private final @Nullable NewDirectory copy;
    private final Set<String> damage = new LinkedHashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Map<String, byte[]> records = new TreeMap<>();
    private final LogTail tail = new LogTail(records);
    private final Map<Long, Count> counts = new TreeMap<>();
    private long highestNumber;

    private Survey(Disk disk, @Nullable NewDirectory copy) {
        this.disk = disk;
        this.copy = copy;
        this.file = new DamagedFile(disk, damage::add);
    }

    /**
     * Surveys the store on {@code disk}, which it does not change.
     *
     * @param target where to make a store of what is whole, or null
     * @param mender makes the catalogue agree with what is whole, and gives the result
     * @throws Refusal if there is no store, or it is in use or of a newer format
     */
    public static <R> R run(Disk disk, @Nullable Disk target, Function<Remains, R> mender) throws IOException {
        return run(disk, null, target, mender);
    }

    /** Does the same for a node of a group, if {@code nodeLog} is not null. */
    public static <R> R run(Disk disk, @Nullable NodeLog nodeLog, @Nullable Disk target, Function<Remains, R> mender)
            throws IOException {
        if (!Replica.isIn(disk)) {
            throw new Refusal(ErrorCode.STORE_FAILED, "There is no store in " + disk.describe("") + ".");
        }
        disk.lock();
        try (NewDirectory copy = target == null ? null : new NewDirectory(target)) {
            Survey survey = new Survey(disk, copy);
            try (DamagedFile unused = survey.file) {
                survey.read(nodeLog);
                R result = mender.apply(survey);
                survey.finish();
                return result;
            }
        } finally {
            disk.unlock();
        }
    }

    private void read(@Nullable NodeLog nodeLog) throws IOException {
        checkAsOpeningDoes(nodeLog != null);
        Mark mark = file.open();
        highestNumber = mark.highestId();
        readWhole("records", (key, value) -> tail.accept(Formats.storedRecord(key, value)));
        Consumer<ByteBuffer> entries = entry -> Formats.readEffects(entry, tail);
        if (nodeLog == null) {
            new DamagedLog(disk, mark.position(), entries, damage::add).read(mark.storeId());
        } else {
            nodeLog.read(mark.position(), entries, damage::add, notes::add);
        }
        readWhole("pieces", (key, value) -> {});
        readRows();
        readWhole("deliveries", (key, value) -> {
            if (!tail.removed.contains(place(key))) {
                write(Formats.storedDeliveries(key, value));
            }
        });
        tail.deliveries.values().forEach(this::write);
        for (String table : List.of("due", "holds", "outstanding", "unheld")) {
            readWhole(table, (key, value) -> {});
        }
    }

    private void checkAsOpeningDoes(boolean ofNode) throws IOException {
        DataDirectory directory = new DataDirectory(disk, 0, new StoreThreads());
        try {
            Budget budget = Budget.of(Settings.DEFAULTS);
            if (ofNode) {
                directory.inspectH2(disk.list(), budget);
                return;
            }
            DataDirectory.Inspected seen = directory.inspect(budget);
            Optional.ofNullable(seen.found().tornEnd()).ifPresent(notes::add);
            if (seen.file().lostCommit() != 0) {
                damage.add(disk.describe(H2File.NAME) + " has lost its last commit, at position "
                        + seen.file().lostCommit() + ". The log makes that good.");
            }
        } catch (IOException | RuntimeException | AssertionError failure) {
            Refusal why = directory.explain(failure);
            if (why.code() != ErrorCode.STORE_DAMAGED) {
                throw why;
            }
            damage.add(Damage.finding(why));
        } finally {
            directory.closeFiles();
        }
    }

    private void readWhole(String table, BiConsumer<byte[], byte[]> each) {
        file.read(table, (key, value) -> {
            if (value != null) {
                each.accept(key, value);
            }
        });
    }

    private void readRows() {
        Map<Long, Long> unseen = new HashMap<>();
        readWhole(
                "totals",
                (key, value) ->
                        unseen.put(Keys.part(key, 0), Formats.readTotals(value).messages()));
        file.read("rows", (key, value) -> {
            Place place = place(key);
            unseen.merge(place.owner(), -1L, Long::sum);
            if (!tail.replaces(place)) {
                count(place.owner(), value != null && keep(Formats.storedRow(key, value)));
            }
        });
        tail.rows.values().forEach(row -> count(row.queueId(), keep(row)));
        unseen.forEach((queueId, lost) -> {
            if (lost > 0) {
                add(queueId, new Count(0, lost));
            }
        });
    }

    private static Place place(byte[] key) {
        return new Place(Keys.part(key, 0), Keys.part(key, 1));
    }

    private void count(long queueId, boolean whole) {
        add(queueId, whole ? new Count(1, 0) : new Count(0, 1));
    }

    private void add(long queueId, Count more) {
        counts.merge(queueId, more, (one, other) -> new Count(one.whole() + other.whole(), one.lost() + other.lost()));
    }

    private boolean keep(Row row) {
        highestNumber = Math.max(highestNumber, Row.sequence(row.key()));
        boolean whole = hold(row.envelope().body());
        if (whole) {
            write(new Effect.PutRow(row));
        }
        return whole;
    }

    @Override
    public boolean hold(Body body) {
        if (!body.isStored()) {
            return true;
        }
        highestNumber = Math.max(highestNumber, body.id());
        boolean copied = copy != null && copy.hasBody(body.id());
        if (!copied && !isWhole(body)) {
            return false;
        }
        write(new Effect.HoldBody(body.id(), 1, true));
        for (int index = 0; copy != null && !copied && index < body.pieces(); index++) {
            write(new Effect.PutPiece(body.id(), index, Objects.requireNonNull(piece(body, index)), true));
        }
        return true;
    }

    private boolean isWhole(Body body) {
        return !body.isStored() || IntStream.range(0, body.pieces()).allMatch(index -> piece(body, index) != null);
    }

    private byte @Nullable [] piece(Body body, int index) {
        byte[] logged = tail.pieces.get(new Place(body.id(), index));
        return logged != null ? logged : file.get("pieces", Keys.of(body.id(), index));
    }

    @Override
    public boolean hasRow(long queueId, long key) {
        Place place = new Place(queueId, key);
        byte[] stored = tail.replaces(place) ? null : file.get("rows", Keys.of(queueId, key));
        Row row = stored == null ? tail.rows.get(place) : Formats.storedRow(Keys.of(queueId, key), stored);
        return row != null && isWhole(row.envelope().body());
    }

    private void write(Effect effect) {
        if (copy != null) {
            copy.add(effect);
        }
    }

    private void finish() throws IOException {
        records.forEach((key, value) -> write(new Effect.SetRecord(key, value)));
        if (copy != null) {
            copy.finish();
        }
    }

    @Override
    public Map<String, byte[]> records() {
        return records;
    }

    @Override
    public Map<Long, Count> counts() {
        return counts;
    }

    @Override
    public long highestNumber() {
        return highestNumber;
    }

    @Override
    public Collection<String> damage() {
        return damage;
    }

    @Override
    public Collection<String> notes() {
        return notes;
    }
}
