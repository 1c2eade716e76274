package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.security.Keys;
import io.waybill.security.Opening;
import io.waybill.security.Sealing;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The queue manager's own keys, oldest first. They are stored with its messages. */
final class KeyRing {
    private static final String KEY = "keys";
    private static final int MOST = 8;

    private final Effects effects;
    private final List<String> ciphers;
    private final List<Keys> keys = new ArrayList<>();

    KeyRing(Effects effects, Recovered recovered, Settings settings) {
        this.effects = effects;
        this.ciphers = ciphers(settings);
        byte[] record = recovered.records().get(KEY);
        if (record != null) {
            keys.addAll(new Decoder(record).getList(in -> Keys.parse(in.getString())));
        }
    }

    static List<String> ciphers(Settings settings) {
        return settings.has(Setting.CIPHERS)
                ? settings.get(Setting.CIPHERS).stream()
                        .map(name -> name.toUpperCase(Locale.ROOT))
                        .toList()
                : Sealing.CIPHERS;
    }

    List<Keys> all() {
        return keys;
    }

    Opening open() {
        return new Opening(keys, ciphers);
    }

    Keys create() {
        if (keys.size() >= MOST) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    "The queue manager has " + MOST + " keys. Remove the old ones.");
        }
        Keys made = Keys.generate();
        keys.add(made);
        save();
        return made;
    }

    void remove(String id) {
        if (!keys.removeIf(key -> key.id().equalsIgnoreCase(id.strip()))) {
            throw new Refusal(ErrorCode.BAD_SETTING, "The queue manager has no key " + Text.quote(id) + ".");
        }
        save();
    }

    private void save() {
        effects.add(new Effect.SetRecord(
                KEY,
                new Encoder(512)
                        .putList(keys, (key, out) -> out.putString(key.privateText()))
                        .toByteArray()));
    }
}
