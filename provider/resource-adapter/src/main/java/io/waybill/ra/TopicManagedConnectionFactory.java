package io.waybill.ra;

/** Containers tell a {@code TopicConnectionFactory}'s definition from the others by its class. */
public final class TopicManagedConnectionFactory extends WaybillManagedConnectionFactory {
    private static final long serialVersionUID = 1L;
}
