package io.waybill.engine;

import io.waybill.error.Refusal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one transaction has sent and received so far. */
final class Work {
    final List<Parcel> sends = new ArrayList<>();
    final List<Entry> received = new ArrayList<>();
    /** The sends with their places, once the transaction is prepared. */
    List<Parcel.Routed> routed = List.of();

    long residentBytes;

    /** Why the transaction cannot commit, or null. */
    @Nullable
    Refusal doom;

    void doom(Refusal why) {
        if (doom == null) {
            doom = why;
        }
    }

    int size() {
        return sends.size() + received.size();
    }
}
