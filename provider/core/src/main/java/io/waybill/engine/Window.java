package io.waybill.engine;

import io.waybill.message.Lookup;
import io.waybill.selector.Selector;
import io.waybill.store.Deliveries;
import io.waybill.store.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of one queue that is in memory, and the views of it. */
final class Window {
    /** The view with no selector. It always exists, so its cursors tell where the queue's cold rows begin. */
    final View whole = new View(null);

    final List<View> views = new ArrayList<>(List.of(whole));
    private final EntryTable entries = new EntryTable();
    /** Each is built when a selector first needs it. */
    private final List<HeaderIndex> indexes = new ArrayList<>();

    boolean holds(long key) {
        return entries.get(key) != null;
    }

    @Nullable
    Entry get(long key) {
        return entries.get(key);
    }

    void put(Entry entry) {
        entries.put(entry);
    }

    void drop(Entry entry) {
        entries.remove(entry.key);
    }

    int size() {
        return entries.size();
    }

    /** Returns a copy, in no particular order. */
    List<Entry> entries() {
        return entries.all();
    }

    void show(Entry entry) {
        for (int i = 0; i < views.size(); i++) {
            views.get(i).add(entry);
        }
        for (int i = 0; i < indexes.size(); i++) {
            indexes.get(i).add(entry);
        }
    }

    void hide(Entry entry) {
        for (int i = 0; i < views.size(); i++) {
            views.get(i).remove(entry);
        }
        for (int i = 0; i < indexes.size(); i++) {
            indexes.get(i).remove(entry);
        }
    }

    void markCold(Row row, Deliveries deliveries) {
        for (View view : views) {
            if (view.matches(row.envelope(), deliveries)) {
                view.markCold(row.key());
            }
        }
    }

    View viewOf(@Nullable Selector selector) {
        if (selector == null) {
            return whole;
        }
        for (View view : views) {
            if (view.selector != null && view.selector.text().equals(selector.text())) {
                return view;
            }
        }
        View view = new View(selector);
        view.markColdLike(whole);
        for (Entry entry : candidates(selector.lookup())) {
            view.add(entry);
        }
        views.add(view);
        return view;
    }

    private Iterable<Entry> candidates(@Nullable Lookup lookup) {
        if (lookup == null) {
            return whole.ready;
        }
        for (HeaderIndex index : indexes) {
            if (index.field == lookup.field()) {
                return index.with(lookup.value());
            }
        }
        HeaderIndex index = new HeaderIndex(lookup.field(), whole.ready);
        indexes.add(index);
        return index.with(lookup.value());
    }

    void leave(Receiver receiver) {
        View view = receiver.view;
        view.receivers.remove(receiver);
        if (view.selector != null && view.receivers.isEmpty()) {
            views.remove(view);
        }
    }
}
