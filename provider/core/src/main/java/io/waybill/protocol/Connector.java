package io.waybill.protocol;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens connections to the queue manager that one URL names. */
public interface Connector extends AutoCloseable {
    /** Connects and authenticates, or throws a {@link io.waybill.error.Refusal}. */
    Channel connect(@Nullable String user, @Nullable String password, Consumer<Event> events);

    /** Releases what the connector holds: its share of an embedded queue manager, or its network threads. */
    @Override
    void close();
}
