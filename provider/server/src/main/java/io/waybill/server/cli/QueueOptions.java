package io.waybill.server.cli;

import io.waybill.QueueSettings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** A queue's settings as options. */
final class QueueOptions {
    private final Map<String, String> given = new LinkedHashMap<>();

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            order = 1,
            description = "Which sends it accepts: transactional, nontransactional or any (the default).")
    void kind(String value) {
        given.put("kind", value);
    }

    @Option(names = "--max-messages", paramLabel = "N", order = 2, description = "Its quota in messages; 0 is none.")
    void maxMessages(String value) {
        given.put("maxMessages", value);
    }

    @Option(names = "--max-bytes", paramLabel = "N", order = 3, description = "Its quota in bytes, KiB, MiB or GiB.")
    void maxBytes(String value) {
        given.put("maxBytes", value);
    }

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            order = 4,
            description = "Any queue setting, such as journal, deadLetterQueue, maxDeliveries or backoff. Repeatable.")
    void set(Map<String, String> values) {
        given.putAll(values);
    }

    QueueSettings settings() {
        return QueueSettings.of(given);
    }

    QueueSettings over(QueueSettings current) {
        Map<String, String> merged = new HashMap<>(current.toMap());
        merged.putAll(settings().toMap());
        return QueueSettings.of(merged);
    }
}
