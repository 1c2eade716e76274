package io.waybill.manager;

import io.waybill.engine.Mending;
import java.util.List;

/**
 * What a check or a salvage found.
 *
 * @param queues those that had messages
 * @param damage a sentence for each finding, with file and position; none if all is whole
 * @param notes what is worth knowing and need not be damage
 */
public record StoreReport(List<Mending.Queue> queues, List<String> damage, List<String> notes) {
    public long whole() {
        return queues.stream().mapToLong(Mending.Queue::whole).sum();
    }

    public long lost() {
        return queues.stream().mapToLong(Mending.Queue::lost).sum();
    }
}
