package io.waybill.admin;

import jakarta.jms.JMSException;
import java.util.List;
import java.util.Map;

/**
 * Administers what lies between queue managers. Each change takes effect at once, outlasts a restart, and overrides the
 * configuration. All of it needs the right to administer every name.
 */
public interface LinkAdmin {
    /**
     * Adds a peer or a route, or changes the given settings of one: {@code url}, {@code via}, {@code password}, {@code
     * roles}, {@code keys} and {@code tlsTrust}. An empty value takes a setting away. A password is taken as it stands.
     */
    void setPeer(String name, Map<String, String> settings) throws JMSException;

    /** Revokes a peer and cuts its link. Its outgoing queue stays until it is deleted. */
    void removePeer(String name) throws JMSException;

    /** Lists the peers and routes, by name. */
    List<PeerInfo> peers() throws JMSException;

    /** Defines the distribution list {@code DL=name}, or replaces its members. */
    void setList(String name, List<String> queues) throws JMSException;

    /** Removes a distribution list. */
    void removeList(String name) throws JMSException;

    /** Returns the members of each distribution list. */
    Map<String, List<String>> lists() throws JMSException;

    /** Describes this queue manager. */
    IdentityInfo identity() throws JMSException;

    /**
     * Gives the queue manager a new GUID, as a copy of another's data needs. The transactional messages that wait to
     * leave fail with {@link io.waybill.MessageClass#NACK_SOURCE_COMPUTER_GUID_CHANGED}.
     */
    IdentityInfo resetIdentity() throws JMSException;

    /** Makes one more key, and returns its public part. Every key signs and decrypts until it is removed. */
    String createKey() throws JMSException;

    /** Removes a key. A message that was encrypted for it can no longer arrive. */
    void removeKey(String id) throws JMSException;
}
