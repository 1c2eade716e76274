package io.waybill.engine;

import io.waybill.admin.AuditEntry;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.Operation;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Notes each change that an operator asks for: the latest in the store, and all of them, refusals too, in a logger. */
final class Audit {
    private static final String KEY_PREFIX = "audit/";
    private static final String LOGGER = "io.waybill.audit";
    private static final int KEPT = 1_000;
    private static final int LONGEST_TEXT = 1_000;

    private final Effects effects;
    private final Timers wall;
    private final boolean serving;

    /** Left encoded, so that start-up does not pay for them. */
    private final TreeMap<Long, byte[]> entries = new TreeMap<>();

    Audit(Effects effects, Timers wall, Recovered recovered, Settings settings) {
        this.effects = effects;
        this.wall = wall;
        this.serving = settings.has(Setting.LISTEN);
        for (Map.Entry<String, byte[]> record : recovered.records().entrySet()) {
            if (record.getKey().startsWith(KEY_PREFIX)) {
                entries.put(Long.valueOf(record.getKey().substring(KEY_PREFIX.length())), record.getValue());
            }
        }
    }

    /** Returns what a request is called here, or null if it is not an operator's change. */
    static @Nullable String actionOf(Request request) {
        if (request instanceof Request.Administer administer) {
            return administer.operation().action();
        } else if (request instanceof Request.CreateQueue create) {
            return "create " + Text.quote(create.name()) + " "
                    + create.settings().toMap();
        } else if (request instanceof Request.ConfigureQueue configure) {
            return "configure " + Text.quote(configure.name()) + " "
                    + configure.settings().toMap();
        } else if (request instanceof Request.PurgeQueue purge) {
            return "purge " + Text.quote(purge.name());
        } else if (request instanceof Request.DeleteQueue delete) {
            return "delete " + Text.quote(delete.name());
        }
        return null;
    }

    /** A refusal stays out of the store, or a user with no rights could push all else out of it. */
    void refused(Client client, String action, Refusal why) {
        log(new AuditEntry(now(), client.user, shortened(action), 0, shortened(why.getMessage())));
    }

    /** Notes an action in the batch that begins it, and later what came of it. */
    void begun(Client client, String action, boolean continues, CompletableFuture<?> outcome) {
        AuditEntry begun = new AuditEntry(now(), client.user, shortened(action), 0, null);
        byte[] earlier = continues ? entries.get(client.lastAudited) : null;
        if (earlier == null || !decode(earlier).action().equals(begun.action())) {
            client.lastAudited = entries.isEmpty() ? 1 : entries.lastKey() + 1;
            save(client.lastAudited, begun);
            log(begun);
        }
        if (entries.size() > KEPT) {
            effects.add(
                    new Effect.SetRecord(KEY_PREFIX + entries.pollFirstEntry().getKey(), null));
        }
        long number = client.lastAudited;
        var unused = outcome.whenComplete((result, failure) -> ended(number, begun, result, failure));
    }

    private void ended(long number, AuditEntry begun, @Nullable Object result, @Nullable Throwable failure) {
        long messages = result instanceof Operation.Counted counted
                ? counted.messages()
                : result instanceof Reply.Count count ? count.value() : 0;

        String why = failure == null
                ? null
                : shortened(Refusal.in(failure, "It failed").getMessage());
        byte[] stored = entries.get(number);
        AuditEntry before = stored == null ? begun : decode(stored);
        AuditEntry after =
                new AuditEntry(before.at(), before.user(), before.action(), before.messages() + messages, why);
        if (after.messages() == 0 && failure == null) {
            return;
        }
        if (stored != null) {
            save(number, after);
        }
        if (!(result instanceof Operation.Counted step && step.continued())) {
            log(after);
        }
    }

    List<AuditEntry> entries() {
        return entries.values().stream().map(Audit::decode).toList();
    }

    private Instant now() {
        return Instant.ofEpochMilli(wall.nowMs());
    }

    private static String shortened(String text) {
        return Text.printable(text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text);
    }

    private void save(long number, AuditEntry entry) {
        Encoder out = new Encoder(96).putVarLong(entry.at().toEpochMilli()).putString(entry.user());
        byte[] record = out.putString(entry.action())
                .putVarLong(entry.messages())
                .putString(entry.failure())
                .toByteArray();
        entries.put(number, record);
        effects.add(new Effect.SetRecord(KEY_PREFIX + number, record));
    }

    private static AuditEntry decode(byte[] record) {
        Decoder in = new Decoder(record);
        return new AuditEntry(
                Instant.ofEpochMilli(in.getVarLong()),
                in.getOptionalString(),
                in.getString(),
                in.getVarLong(),
                in.getOptionalString());
    }

    /** An application that only embeds a queue manager knows what it did, and need not see it on its console. */
    private void log(AuditEntry entry) {
        String user = entry.user();
        String line = (user == null ? "An operator" : "The user " + Text.quote(user)) + ": " + entry.action()
                + (entry.messages() == 0 ? "" : ": messages: " + entry.messages())
                + (entry.failure() == null ? "" : ": failed: " + entry.failure());
        System.getLogger(LOGGER).log(serving ? System.Logger.Level.INFO : System.Logger.Level.DEBUG, line);
    }
}
