package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.settings.Setting;
import io.waybill.settings.SettingValues;
import io.waybill.settings.Settings;
import io.waybill.store.Recovered;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The lists that {@code DL=name} stands for. Their names ignore case. */
final class DistributionLists {
    private static final String MEMBERS = "members";

    private final Definitions definitions;

    DistributionLists(Effects effects, Recovered recovered, Settings settings) {
        Map<String, Map<String, String>> declared = new HashMap<>();
        settings.members(Setting.DISTRIBUTION_LIST)
                .forEach((name, queues) -> declared.put(Peer.fold(name), values(queues)));
        definitions = new Definitions("list", effects, recovered, declared);
    }

    private static Map<String, String> values(List<String> queues) {
        return Map.of(MEMBERS, String.join(",", queues));
    }

    /** Returns the queues of a list: none if there is no such list. */
    List<String> members(String name) {
        return SettingValues.list(
                definitions.all().getOrDefault(Peer.fold(name), Map.of()).getOrDefault(MEMBERS, ""));
    }

    Map<String, List<String>> all() {
        Map<String, List<String>> all = new TreeMap<>();
        definitions.all().keySet().forEach(name -> all.put(name, members(name)));
        return all;
    }

    void set(String name, List<String> queues) {
        PathName.checkPlain(name, name);
        if (queues.isEmpty()) {
            throw new Refusal(ErrorCode.BAD_SETTING, "The list " + Text.quote(name) + " needs at least one queue.");
        }
        queues.forEach(PathName::parse);
        definitions.set(Peer.fold(name), values(queues));
    }

    void remove(String name) {
        definitions.remove(Peer.fold(name), ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND);
    }
}
