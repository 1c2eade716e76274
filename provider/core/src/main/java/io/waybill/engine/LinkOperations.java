package io.waybill.engine;

import io.waybill.admin.IdentityInfo;
import io.waybill.admin.PeerInfo;
import io.waybill.error.Text;
import io.waybill.protocol.LinkFrame;
import io.waybill.protocol.Operation;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Carries out an operator's requests about peers, lists, keys and identity. */
record LinkOperations(Links links, DistributionLists lists, Sweeps sweeps, Runnable recheckSenders) {

    /** Returns the result, if the operation has one. */
    @Nullable
    Object carryOut(Operation.OnLinks<?> operation) {
        Forwarding parts = links.parts;
        if (operation instanceof Operation.ListPeers) {
            return parts.peers().all().stream().map(this::describe).toList();
        } else if (operation instanceof Operation.ListLists) {
            return lists.all();
        } else if (operation instanceof Operation.ShowIdentity) {
            return identity();
        } else if (operation instanceof Operation.CreateKey) {
            return parts.keys().create().publicText();
        } else if (operation instanceof Operation.ResetIdentity) {
            resetIdentity();
            return identity();
        } else if (operation instanceof Operation.SetPeer set) {
            parts.peers().set(set.name(), set.settings());
            links.follow(Peer.fold(set.name()));
        } else if (operation instanceof Operation.RemovePeer remove) {
            parts.peers().remove(remove.name());
            links.follow(Peer.fold(remove.name()));
        } else if (operation instanceof Operation.SetList set) {
            lists.set(set.name(), set.queues());
        } else if (operation instanceof Operation.RemoveList remove) {
            lists.remove(remove.name());
        } else {
            parts.keys().remove(((Operation.RemoveKey) operation).id());
        }
        recheckSenders.run();
        return null;
    }

    /** Resets the identity of a store that is a copy, in the same batch that says it is one no longer. */
    void resetIfCopied(Recovered recovered, Effects effects) {
        if (recovered.records().containsKey(Identity.COPIED)) {
            effects.add(new Effect.SetRecord(Identity.COPIED, null));
            links.restored();
            resetIdentity();
        }
    }

    private void resetIdentity() {
        links.parts.identity().reset(links.random.get());
        links.identityChanged();
        for (MessageQueue queue : links.parts.catalogue().all()) {
            if (queue.role == MessageQueue.Role.OUTGOING) {
                var unused = sweeps.sweep(queue);
            }
        }
    }

    private IdentityInfo identity() {
        Map<String, String> keys = new LinkedHashMap<>();
        links.parts.keys().all().forEach(key -> keys.put(key.id(), key.publicText()));
        return new IdentityInfo(links.parts.peers().self, links.parts.identity().guid(), keys);
    }

    private PeerInfo describe(Peer peer) {
        Map<String, String> shown = new TreeMap<>(peer.settings);
        shown.replace("password", "***");
        Link link = links.to(peer.name);
        long outgoing = depth(PathName.OUTGOING_PREFIX + peer.name);
        long awaiting = depth(PathName.AWAITING_PREFIX + peer.name);
        if (link == null) {
            String error = peer.isDirect()
                    ? "This queue manager has no setting 'name'."
                    : links.to(peer.via) == null
                            ? "The route goes through " + Text.quote(peer.via)
                                    + ", which is not a peer with a link of its own."
                            : null;
            return new PeerInfo(
                    peer.name,
                    shown,
                    peer.isDirect() ? PeerInfo.State.DOWN : PeerInfo.State.ROUTED,
                    null,
                    null,
                    error,
                    outgoing,
                    awaiting);
        }
        return new PeerInfo(
                peer.name,
                shown,
                link.isUp() ? PeerInfo.State.UP : PeerInfo.State.DOWN,
                link.state.peerGuid.equals(LinkFrame.Standing.NOBODY) ? null : link.state.peerGuid,
                link.changedAtMs == 0 ? null : Instant.ofEpochMilli(link.changedAtMs),
                link.lastError,
                outgoing,
                awaiting);
    }

    private long depth(String name) {
        MessageQueue queue = links.parts.catalogue().named(name);
        return queue == null ? 0 : queue.messages;
    }
}
