package io.waybill.engine;

import io.waybill.message.Lookup;
import java.util.Collection;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A queue's ready entries by the value of one header. */
final class HeaderIndex {
    private record Place(String value, long key) implements Comparable<Place> {
        @Override
        public int compareTo(Place other) {
            int order = value.compareTo(other.value);
            return order != 0 ? order : Long.compare(key, other.key);
        }
    }

    final Lookup.Field field;
    private final TreeMap<Place, Entry> entries = new TreeMap<>();

    HeaderIndex(Lookup.Field field, Iterable<Entry> ready) {
        this.field = field;
        for (Entry entry : ready) {
            add(entry);
        }
    }

    void add(Entry entry) {
        Place place = placeOf(entry);
        if (place != null) {
            entries.put(place, entry);
        }
    }

    void remove(Entry entry) {
        Place place = placeOf(entry);
        if (place != null) {
            entries.remove(place);
        }
    }

    Collection<Entry> with(String value) {
        return entries.subMap(new Place(value, Long.MIN_VALUE), true, new Place(value, Long.MAX_VALUE), true)
                .values();
    }

    private @Nullable Place placeOf(Entry entry) {
        String value = field.of(entry.envelope().head());
        return value == null ? null : new Place(value, entry.key);
    }
}
