package io.waybill.ra;

/** Containers tell a {@code QueueConnectionFactory}'s definition from the others by its class. */
public final class QueueManagedConnectionFactory extends WaybillManagedConnectionFactory {
    private static final long serialVersionUID = 1L;
}
