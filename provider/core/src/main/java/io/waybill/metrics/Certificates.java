package io.waybill.metrics;

import io.waybill.error.Refusal;
import io.waybill.network.socket.Tls;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Knows when the certificates that this process shows to others expire. */
public final class Certificates {
    private final Settings settings;
    private final Map<String, Instant> expiries = new TreeMap<>();

    public Certificates(Settings settings) {
        this.settings = settings;
    }

    /** Reads the files, and returns the times by the settings that name them. */
    public synchronized Map<String, Instant> expiries() {
        for (Setting<String> file : List.of(Setting.TLS_CERTIFICATE, Setting.NODE_CERTIFICATE)) {
            try {
                if (!settings.get(file).isEmpty()) {
                    expiries.put(file.key(), Tls.expiry(settings, file));
                }
            } catch (Refusal | IllegalArgumentException unusable) {
                // The earlier certificate stays in use, and so its time stands.
            }
        }
        return new TreeMap<>(expiries);
    }
}
