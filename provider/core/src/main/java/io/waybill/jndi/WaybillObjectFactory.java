package io.waybill.jndi;

import io.waybill.WaybillConnectionFactory;
import io.waybill.error.Text;
import io.waybill.jms.destination.Destinations;
import io.waybill.jms.destination.WaybillDestination;
import io.waybill.message.Address;
import java.util.Collections;
import java.util.Hashtable;
import java.util.Set;
import javax.naming.ConfigurationException;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.NamingException;
import javax.naming.RefAddr;
import javax.naming.Reference;
import javax.naming.spi.ObjectFactory;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds a connection factory or a destination from a {@link Reference}: one that the object gave, or one that a
 * container made from its configuration. A destination's reference has the address {@code physicalName}; a factory's
 * has {@code url} and any settings.
 */
public final class WaybillObjectFactory implements ObjectFactory {
    private static final String URL = "url";

    /** What Tomcat adds to every {@code Resource}. */
    private static final Set<String> CONTAINER_KEYS =
            Set.of("auth", "closeMethod", "description", "factory", "scope", "singleton");

    /** JNDI calls this. */
    public WaybillObjectFactory() {}

    /** Returns the object, or null if {@code object} is not a reference to a JMS destination or connection factory. */
    @Override
    public @Nullable Object getObjectInstance(
            @Nullable Object object,
            @Nullable Name name,
            @Nullable Context context,
            @Nullable Hashtable<?, ?> environment)
            throws NamingException {
        if (!(object instanceof Reference reference)) {
            return null;
        }
        String type = String.valueOf(reference.getClassName());
        if (!type.startsWith("io.waybill.") && !type.startsWith("jakarta.jms.")) {
            return null;
        } else if (type.endsWith("ConnectionFactory")) {
            return factory(reference);
        } else if (type.endsWith("TemporaryQueue")) {
            return destination(Address.Kind.TEMPORARY_QUEUE, reference);
        } else if (type.endsWith("TemporaryTopic")) {
            return destination(Address.Kind.TEMPORARY_TOPIC, reference);
        } else if (type.endsWith("Queue")) {
            return destination(Address.Kind.QUEUE, reference);
        }
        return type.endsWith("Topic") ? destination(Address.Kind.TOPIC, reference) : null;
    }

    private static Object destination(Address.Kind kind, Reference reference) throws ConfigurationException {
        return Destinations.of(new Address(kind, required(reference, WaybillDestination.NAME)));
    }

    private static Object factory(Reference reference) throws ConfigurationException {
        try {
            WaybillConnectionFactory factory = new WaybillConnectionFactory(required(reference, URL));
            for (RefAddr address : Collections.list(reference.getAll())) {
                if (!address.getType().equals(URL) && !CONTAINER_KEYS.contains(address.getType())) {
                    factory.setProperty(address.getType(), required(reference, address.getType()));
                }
            }
            return factory;
        } catch (IllegalArgumentException bad) {
            throw Bindings.misconfigured("The connection factory cannot be made. " + bad.getMessage(), bad);
        }
    }

    private static String required(Reference reference, String key) throws ConfigurationException {
        RefAddr address = reference.get(key);
        if (address == null || address.getContent() == null) {
            throw new ConfigurationException(
                    "The reference to a " + reference.getClassName() + " lacks the attribute " + Text.quote(key));
        }
        return address.getContent().toString();
    }
}
