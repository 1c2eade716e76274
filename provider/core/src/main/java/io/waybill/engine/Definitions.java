package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Named things that the settings declare and an operator may change. An operator's change is stored and overrides the
 * settings, so that a restart never undoes a revocation.
 */
final class Definitions {
    private final String what;
    private final Effects effects;
    private final Set<String> declared;
    private final Map<String, Map<String, String>> current = new TreeMap<>();

    /** {@code what} begins the key of each record. */
    Definitions(String what, Effects effects, Recovered recovered, Map<String, Map<String, String>> declarations) {
        this.what = what;
        this.effects = effects;
        this.declared = declarations.keySet();
        current.putAll(declarations);
        for (Map.Entry<String, byte[]> record : recovered.records().entrySet()) {
            if (record.getKey().startsWith(what + "/")) {
                recover(record.getKey().substring(what.length() + 1), record.getValue());
            }
        }
    }

    private void recover(String name, byte[] record) {
        Map<String, String> declaration =
                record.length == 0 ? current.remove(name) : current.put(name, new Decoder(record).getStrings());
        if (declaration != null && !declaration.equals(current.get(name))) {
            System.getLogger(Definitions.class.getName())
                    .log(
                            System.Logger.Level.WARNING,
                            "The settings of the " + what + " " + Text.quote(name)
                                    + " are ignored, because an operator has since "
                                    + (record.length == 0 ? "removed" : "changed") + " it.");
        }
    }

    Map<String, Map<String, String>> all() {
        return current;
    }

    void set(String name, Map<String, String> values) {
        current.put(name, values);
        effects.add(new Effect.SetRecord(
                what + "/" + name, new Encoder(64).putStrings(values).toByteArray()));
    }

    void remove(String name, ErrorCode ifAbsent) {
        if (current.remove(name) == null) {
            throw new Refusal(ifAbsent, "There is no " + what + " " + Text.quote(name) + ".");
        }
        effects.add(new Effect.SetRecord(what + "/" + name, declared.contains(name) ? new byte[0] : null));
    }
}
