package io.waybill.jndi;

import java.util.Hashtable;
import java.util.Map;
import javax.naming.Context;
import javax.naming.NamingException;
import javax.naming.spi.InitialContextFactory;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code java.naming.factory.initial} for Waybill. It makes a read-only context from these keys:
 *
 * <ul>
 *   <li>{@code java.naming.provider.url}, bound as {@code ConnectionFactory}, {@code XAConnectionFactory}, {@code
 *       QueueConnectionFactory}, {@code TopicConnectionFactory} and each of {@code connectionFactoryNames};
 *   <li>{@code connectionFactory.NAME}, a further URL;
 *   <li>{@code queue.NAME} and {@code topic.NAME}, a destination's name;
 *   <li>JNDI's principal and credentials, and any Waybill setting, which apply to each factory.
 * </ul>
 *
 * <p>{@code dynamicQueues/NAME} and {@code dynamicTopics/NAME} need no key.
 */
public final class WaybillInitialContextFactory implements InitialContextFactory {
    /** JNDI calls this. */
    public WaybillInitialContextFactory() {}

    @Override
    public Context getInitialContext(@Nullable Hashtable<?, ?> environment) throws NamingException {
        Map<?, ?> given = environment == null ? Map.of() : environment;
        return new ReadOnlyContext(new Bindings(Environment.read(given)), given);
    }
}
