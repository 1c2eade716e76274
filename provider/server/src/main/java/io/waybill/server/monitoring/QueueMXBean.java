package io.waybill.server.monitoring;

/** The bean {@code io.waybill:type=Queue,name="NAME"}. */
public interface QueueMXBean {
    long getMessages();

    long getBytes();

    long getHeld();

    int getConsumers();

    long getOldestMillis();

    long getArrived();

    long getConsumed();

    boolean isPaused();

    /** Returns why its messages are not moving, or an empty string. */
    String getStall();

    void pause();

    void resume();
}
