package io.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.store.Deliveries;
import io.waybill.store.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class EntryCollectionsTest {
    @Property(tries = 60, seed = "7801")
    void readyEntriesKeepTheOrderOfASortedSet(@ForAll long seed) {
        Random random = new Random(seed);
        ReadyEntries ready = new ReadyEntries();
        TreeSet<Entry> model = new TreeSet<>();
        List<Entry> made = new ArrayList<>(List.of(entry(0)));
        for (int step = 1; step < 3_000; step++) {
            Entry some = made.get(random.nextInt(made.size()));
            boolean growing = step / 500 % 2 == 0;
            int choice = random.nextInt(10);
            if (choice < (growing ? 6 : 1)) {
                Entry fresh = entry(Row.key(random.nextInt(20) == 0 ? 0 : 5, step));
                made.add(fresh);
                model.add(fresh);
                ready.add(fresh);
            } else if (choice == 6 && model.add(some)) {
                ready.add(some);
            } else {
                Entry leaving = model.isEmpty() || choice == 7 ? some : choice == 8 ? model.last() : model.first();
                assertThat(ready.remove(leaving)).isEqualTo(model.remove(leaving));
            }
            assertThat(ready.isEmpty()).isEqualTo(model.isEmpty());
            assertThat(ready.first()).isSameAs(model.isEmpty() ? null : model.first());
            if (step % 50 == 0 && !model.isEmpty()) {
                Predicate<Entry> wanted = entry -> entry.key % 17 == 0;
                assertThat(ready.last()).isSameAs(model.last());
                assertThat(ready.first(wanted))
                        .isSameAs(model.stream().filter(wanted).findFirst().orElse(null));
                assertThat(StreamSupport.stream(ready.spliterator(), false)
                                .sorted()
                                .toList())
                        .isEqualTo(List.copyOf(model));
            }
        }
    }

    @Property(tries = 30, seed = "7801")
    void theTableHoldsWhatAMapWould(@ForAll long seed) {
        Random random = new Random(seed);
        EntryTable table = new EntryTable();
        Map<Long, Entry> model = new HashMap<>();
        for (int step = 0; step < 3_000; step++) {
            long key = Row.key(random.nextInt(2), 8L * random.nextInt(300));
            assertThat(table.get(key)).isSameAs(model.get(key));
            if (random.nextInt(3) == 0) {
                table.remove(key);
                model.remove(key);
            } else {
                model.put(key, entry(key));
                table.put(model.get(key));
            }
            assertThat(table.size()).isEqualTo(model.size());
        }
        assertThat(table.all()).containsExactlyInAnyOrderElementsOf(model.values());
    }

    private static Entry entry(long key) {
        return new Entry(null, new Row(1, key, null, false, false, 0, Row.NEVER, 0), Deliveries.NONE, false);
    }
}
