package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.security.Keys;
import io.waybill.security.Rights;
import io.waybill.security.Sealing;
import io.waybill.settings.Setting;
import io.waybill.settings.SettingValues;
import io.waybill.settings.Settings;
import io.waybill.store.Recovered;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The other queue managers that this one knows, and the way to each. */
final class Peers {
    /** Parts the queue manager from the user in the name of a forwarded sender, and from the queue in a right. */
    static final char QUALIFIER = '\\';

    /** This queue manager's name in lower case. It is empty if it has none, and then no link is made. */
    final String self;

    private final Definitions definitions;
    private final Rights rights;
    private final boolean plaintext;
    /** Network threads look passwords up here. */
    private final Map<String, Peer> byName = new ConcurrentHashMap<>();

    Peers(Effects effects, Recovered recovered, Rights rights, Settings settings) {
        this.self = Peer.fold(settings.get(Setting.NAME));
        this.rights = rights;
        this.plaintext = settings.get(Setting.PLAINTEXT);
        Map<String, Map<String, String>> declared = declared(settings);
        definitions = new Definitions("peer", effects, recovered, declared);
        definitions.all().forEach((name, values) -> byName.put(name, new Peer(name, values)));
    }

    /** Refuses declared peers that are of no use, with {@link IllegalArgumentException}. */
    static void checkDeclared(Settings settings, Rights rights) {
        Map<String, Map<String, String>> declared = declared(settings);
        declared.forEach((name, values) -> check(
                new Peer(name, values),
                Peer.fold(settings.get(Setting.NAME)),
                rights,
                settings.get(Setting.PLAINTEXT)));
        String reportQueue = settings.get(Setting.REPORT_QUEUE);
        if (!reportQueue.isEmpty() && PathName.parse(reportQueue).kind() != PathName.Kind.PLAIN) {
            throw SettingValues.bad(Setting.REPORT_QUEUE.key(), reportQueue, "the name of an application's queue");
        }
        if (!Sealing.CIPHERS.containsAll(KeyRing.ciphers(settings))) {
            throw SettingValues.bad(
                    Setting.CIPHERS.key(),
                    String.join(",", settings.get(Setting.CIPHERS)),
                    "some of " + Sealing.CIPHERS);
        }
    }

    private static Map<String, Map<String, String>> declared(Settings settings) {
        Map<String, Map<String, String>> declared = new HashMap<>();
        for (Map.Entry<String, Setting<String>> family : Setting.PEER.entrySet()) {
            for (Map.Entry<String, String> peer :
                    settings.members(family.getValue()).entrySet()) {
                change(
                        declared.computeIfAbsent(Peer.fold(peer.getKey()), first -> new TreeMap<>()),
                        family.getKey(),
                        peer.getValue());
            }
        }
        return declared;
    }

    private static void change(Map<String, String> values, String key, String value) {
        if (value.isBlank()) {
            values.remove(key);
        } else {
            values.put(key, key.equals("password") ? value : value.strip());
        }
    }

    private static void check(Peer peer, String self, Rights rights, boolean plaintext) {
        if (self.isEmpty()) {
            throw new IllegalArgumentException(
                    "A queue manager with peers needs the setting 'name', by which they know it.");
        }
        Peer.checkName(self);
        if (peer.name.equals(self) || peer.via.equals(self) || peer.via.equals(peer.name)) {
            throw new IllegalArgumentException(
                    "The peer " + Text.quote(peer.name) + " is this queue manager, or its route leads nowhere else.");
        }
        rights.checkRoles(peer.key("roles"), peer.roles);
        if (!plaintext) {
            peer.requireTls();
        }
    }

    /** Adds a peer, or changes some of its settings. */
    void set(String name, Map<String, String> changes) {
        Peer before = named(Peer.fold(name));
        Map<String, String> values = new TreeMap<>(before == null ? Map.of() : before.settings);
        try {
            changes.forEach((key, value) ->
                    change(values, SettingValues.key("setting of a peer", key, Setting.PEER.keySet()), value));
            Peer peer = new Peer(Peer.fold(name), values);
            check(peer, self, rights, plaintext);
            definitions.set(peer.name, values);
            byName.put(peer.name, peer);
        } catch (IllegalArgumentException bad) {
            throw new Refusal(ErrorCode.BAD_SETTING, String.valueOf(bad.getMessage()));
        }
    }

    void remove(String name) {
        definitions.remove(Peer.fold(name), ErrorCode.MQ_ERROR_MACHINE_NOT_FOUND);
        byName.remove(Peer.fold(name));
    }

    @Nullable
    Peer named(String name) {
        return byName.get(name);
    }

    /** Returns a peer that may have a link of its own, or null. */
    @Nullable
    Peer direct(String name) {
        Peer peer = named(name);
        return peer != null && peer.isDirect() && !self.isEmpty() ? peer : null;
    }

    List<Peer> all() {
        return definitions.all().keySet().stream().map(byName::get).toList();
    }

    /** Returns the name of the queue manager that a path's first part stands for: a peer's name, or its address. */
    String canonical(String machine) {
        String folded = Peer.fold(machine);
        if (!byName.containsKey(folded)) {
            List<Peer> there = byName.values().stream()
                    .filter(peer -> peer.hosts.contains(folded))
                    .toList();
            return there.size() == 1 ? there.get(0).name : folded;
        }
        return folded;
    }

    /** Returns the peer whose link leads to a queue manager, or null if there is no route. */
    @Nullable
    String nextHop(String name) {
        Peer peer = standingFor(name);
        String hop = peer == null ? null : peer.isDirect() ? peer.name : peer.via;
        return hop == null || direct(hop) == null ? null : hop;
    }

    private @Nullable Peer standingFor(String name) {
        Peer peer = name.equals(Peer.ANY) ? null : named(name);
        return peer != null || !Peer.isName(name) || name.equals(self) ? peer : named(Peer.ANY);
    }

    /** Returns the roles that a user has through the queue manager that it sent from: none for a local user. */
    List<String> rolesOf(@Nullable String user) {
        int end = user == null ? -1 : user.indexOf(QUALIFIER);
        Peer source = user == null || end < 0 ? null : standingFor(user.substring(0, end));
        return source == null ? List.of() : source.roles;
    }

    /** Returns the keys that a queue manager is trusted to have, oldest first. */
    List<Keys> keysOf(String name) {
        Peer peer = named(name);
        return peer == null ? List.of() : peer.keys;
    }

    /** Returns how a user of the queue manager {@code source} is known elsewhere. */
    static String qualified(String source, @Nullable String user) {
        return source + QUALIFIER + (user == null ? "" : user);
    }

    /** Undoes {@link #qualified} for a user of this queue manager. */
    @Nullable
    String unqualified(String user) {
        String prefix = qualified(self, null);
        return !user.startsWith(prefix) ? user : user.equals(prefix) ? null : user.substring(prefix.length());
    }
}
