package io.waybill.cluster;

import io.waybill.cluster.data.Card;
import io.waybill.cluster.raft.Raft;
import io.waybill.error.Text;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a node that has no group starts one. It does so only on the word of every other listed node that it is
 * empty, so an emptied node never starts a second group beside the first. The node's thread uses it.
 */
final class Founding {
    private final Raft.Place place;

    Founding(Raft.Place place) {
        this.place = place;
    }

    /** Returns what {@code own} is waiting for, or null if it is to found the group now. */
    @Nullable
    String obstacle(Card own) {
        boolean hasData = own.standing() == Card.Standing.SINGLE;
        if (!hasData && place.listed().size() == 1) {
            // It may be meant for a group whose clients list it already, and has nobody to ask.
            return "It is empty and lists no other node, so it waits for 'cluster add'.";
        } else if (!hasData && !own.name().equals(Collections.min(place.listed().keySet()))) {
            return "It is empty, and waits for the group's leader to take it in.";
        }
        for (Map.Entry<String, WaybillUrl.Endpoint> other : place.listed().entrySet()) {
            String obstacle =
                    other.getKey().equals(own.name()) ? null : obstacleAt(other.getKey(), other.getValue(), hasData);
            if (obstacle != null) {
                return obstacle;
            }
        }
        return null;
    }

    private @Nullable String obstacleAt(String name, WaybillUrl.Endpoint address, boolean hasData) {
        String node = "the node " + Text.quote(name) + " at " + address;
        Card other;
        try {
            other = place.introduce(address);
        } catch (IOException unreachable) {
            return "It waits for " + node + ". " + unreachable.getMessage() + ".";
        }
        if (!other.name().equals(name)) {
            return "It looks for " + node + ", and finds " + Text.quote(other.name()) + " there.";
        } else if (other.standing() == Card.Standing.BLANK) {
            return null;
        }
        return hasData
                ? "It has data of its own, and so has " + node
                        + ". Only one node may bring data to a group: empty the directory of the other."
                : "It is empty, and waits for the group's leader to take it in.";
    }
}
