package io.waybill.jms;

import io.waybill.admin.IdentityInfo;
import io.waybill.admin.LinkAdmin;
import io.waybill.admin.PeerInfo;
import io.waybill.protocol.Operation;
import io.waybill.security.PasswordHash;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The administration of links, over an administrator's connection. */
record WaybillLinkAdmin(Operator operator) implements LinkAdmin {

    /** The password of a peer that only dials in is hashed here, where the time that takes holds nobody up. */
    @Override
    public void setPeer(String name, Map<String, String> settings) throws JMSException {
        Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        given.putAll(Map.copyOf(settings));
        String password = given.getOrDefault("password", "");
        if (!password.isEmpty()
                && !PasswordHash.isHash(password)
                && urlAfter(name, given).isBlank()) {
            given.put("password", PasswordHash.create(password));
        }
        operator.run(new Operation.SetPeer(Objects.requireNonNull(name, "name"), given));
    }

    private String urlAfter(String name, Map<String, String> changes) throws JMSException {
        String url = changes.get("url");
        return url != null
                ? url
                : peers().stream()
                        .filter(peer -> peer.name().equalsIgnoreCase(name))
                        .map(peer -> peer.settings().getOrDefault("url", ""))
                        .findAny()
                        .orElse("");
    }

    @Override
    public void removePeer(String name) throws JMSException {
        operator.run(new Operation.RemovePeer(Objects.requireNonNull(name, "name")));
    }

    @Override
    public List<PeerInfo> peers() throws JMSException {
        return operator.ask(new Operation.ListPeers());
    }

    @Override
    public void setList(String name, List<String> queues) throws JMSException {
        operator.run(new Operation.SetList(Objects.requireNonNull(name, "name"), List.copyOf(queues)));
    }

    @Override
    public void removeList(String name) throws JMSException {
        operator.run(new Operation.RemoveList(Objects.requireNonNull(name, "name")));
    }

    @Override
    public Map<String, List<String>> lists() throws JMSException {
        return operator.ask(new Operation.ListLists());
    }

    @Override
    public IdentityInfo identity() throws JMSException {
        return operator.ask(new Operation.ShowIdentity());
    }

    @Override
    public IdentityInfo resetIdentity() throws JMSException {
        return operator.ask(new Operation.ResetIdentity());
    }

    @Override
    public String createKey() throws JMSException {
        return operator.ask(new Operation.CreateKey());
    }

    @Override
    public void removeKey(String id) throws JMSException {
        operator.run(new Operation.RemoveKey(Objects.requireNonNull(id, "id")));
    }
}
