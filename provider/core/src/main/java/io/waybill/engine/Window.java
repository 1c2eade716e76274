package io.waybill.engine;

import io.waybill.selector.Selector;
import io.waybill.store.Deliveries;
import io.waybill.store.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of one queue that is in memory, and the views of it. */
final class Window {
    /** The view with no selector. It always exists, so its cursors tell where the queue's cold rows begin. */
    final View whole = new View(null);

    final List<View> views = new ArrayList<>(List.of(whole));
    private final Map<Long, Entry> entries = new HashMap<>();

    boolean holds(long key) {
        return entries.containsKey(key);
    }

    void put(Entry entry) {
        entries.put(entry.key, entry);
    }

    void drop(Entry entry) {
        entries.remove(entry.key);
    }

    Collection<Entry> entries() {
        return entries.values();
    }

    void show(Entry entry) {
        for (int i = 0; i < views.size(); i++) {
            views.get(i).add(entry);
        }
    }

    void hide(Entry entry) {
        for (int i = 0; i < views.size(); i++) {
            views.get(i).remove(entry);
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
        for (Entry entry : whole.ready) {
            view.add(entry);
        }
        views.add(view);
        return view;
    }

    void leave(Receiver receiver) {
        View view = receiver.view;
        view.receivers.remove(receiver);
        if (view.selector != null && view.receivers.isEmpty()) {
            views.remove(view);
        }
    }
}
