package io.waybill.server.monitoring;

import java.util.Map;

/** The bean {@code io.waybill:type=QueueManager}. While this server does not run it, its figures are 0. */
public interface QueueManagerMXBean {
    boolean isUp();

    boolean isReady();

    int getConnections();

    int getConsumers();

    long getMessages();

    long getBytes();

    long getArrived();

    long getConsumed();

    Map<String, Long> getAcknowledgments();

    Map<String, Long> getDeadLetters();

    int getPreparedBranches();

    long getOldestPreparedMillis();

    long getStoreUsedBytes();

    long getStoreFreeBytes();

    boolean isStoreFull();

    long getSyncs();

    long getSyncMillis();

    /** Returns the days that each certificate has left, by the setting that names it. */
    Map<String, Long> getCertificateDays();

    /** Returns each peer's state. */
    Map<String, String> getLinks();

    /** Returns each node's role. */
    Map<String, String> getNodes();
}
