package io.waybill.engine;

import io.waybill.MessageClass;
import java.util.EnumMap;
import java.util.Map;

/** How often something has happened, for each message class, since the queue manager started. */
final class Counts {
    private final Map<MessageClass, long[]> byClass = new EnumMap<>(MessageClass.class);

    void add(MessageClass messageClass) {
        byClass.computeIfAbsent(messageClass, first -> new long[1])[0]++;
    }

    Map<MessageClass, Long> toMap() {
        Map<MessageClass, Long> counts = new EnumMap<>(MessageClass.class);
        byClass.forEach((messageClass, count) -> counts.put(messageClass, count[0]));
        return counts;
    }
}
