package io.waybill.manager;

import io.waybill.QueueSettings;
import io.waybill.error.Text;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The queues that the settings {@code queue.NAME.KEY} declare. */
public final class DeclaredQueues {
    private DeclaredQueues() {}

    /** Returns each queue's settings by its name, or throws {@link IllegalArgumentException} naming a bad value. */
    public static Map<String, QueueSettings> of(Settings settings) {
        Map<String, Map<String, String>> values = new HashMap<>();
        for (Map.Entry<String, Setting<String>> family : Setting.QUEUE.entrySet()) {
            for (Map.Entry<String, String> queue :
                    settings.members(family.getValue()).entrySet()) {
                values.computeIfAbsent(queue.getKey(), name -> new HashMap<>()).put(family.getKey(), queue.getValue());
            }
        }
        Map<String, QueueSettings> queues = new TreeMap<>();
        for (Map.Entry<String, Map<String, String>> queue : values.entrySet()) {
            try {
                queues.put(queue.getKey(), QueueSettings.of(queue.getValue()));
            } catch (IllegalArgumentException bad) {
                throw new IllegalArgumentException(
                        "Queue " + Text.quote(queue.getKey()) + ": " + bad.getMessage(), bad);
            }
        }
        return queues;
    }
}
