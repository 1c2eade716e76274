package io.waybill.jndi;

import io.waybill.WaybillConnectionFactory;
import io.waybill.error.Text;
import io.waybill.jms.destination.Destinations;
import io.waybill.message.Address;
import io.waybill.settings.Secrets;
import io.waybill.settings.Setting;
import io.waybill.settings.SettingValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import javax.naming.ConfigurationException;
import javax.naming.Context;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** The names that an environment binds, and their objects. Every key and URL is checked when this is made. */
final class Bindings {
    private static final String DYNAMIC_QUEUES = "dynamicQueues";
    private static final String DYNAMIC_TOPICS = "dynamicTopics";
    private static final String FACTORY_NAMES = "connectionFactoryNames";
    private static final List<String> STANDARD_NAMES =
            List.of("ConnectionFactory", "XAConnectionFactory", "QueueConnectionFactory", "TopicConnectionFactory");

    // Besides Waybill's own families of settings, ActiveMQ's, which would otherwise be ignored.
    private static final List<String> FOREIGN_FAMILIES = List.of("connection.", "prefetchPolicy.", "redeliveryPolicy.");

    private final NavigableMap<String, Object> objects = new TreeMap<>();
    private final Map<String, String> factoryUrls = new TreeMap<>();
    private final Map<String, String> settings = new TreeMap<>();
    private final List<String> defaultNames = new ArrayList<>(STANDARD_NAMES);

    Bindings(Map<String, String> environment) throws NamingException {
        for (Map.Entry<String, String> entry : environment.entrySet()) {
            read(entry.getKey(), entry.getValue());
        }
        for (Map.Entry<String, String> named : factoryUrls.entrySet()) {
            bind(named.getKey(), factory("connectionFactory." + named.getKey(), named.getValue()));
        }
        String url = environment.getOrDefault(Context.PROVIDER_URL, "");
        if (!url.isBlank()) {
            WaybillConnectionFactory factory = factory(Context.PROVIDER_URL, url);
            for (String name : defaultNames) {
                objects.putIfAbsent(name, factory);
            }
        } else if (factoryUrls.isEmpty()) {
            throw missingUrl();
        }
    }

    static ConfigurationException misconfigured(String message, Exception cause) {
        ConfigurationException error = new ConfigurationException(message);
        error.setRootCause(cause);
        return error;
    }

    private static ConfigurationException missingUrl() {
        return new ConfigurationException(Context.PROVIDER_URL
                + " is not set. Give it a URL such as waybill:file:DIRECTORY or waybill://HOST:PORT");
    }

    private void read(String key, String value) throws NamingException {
        int dot = key.indexOf('.');
        String family = key.substring(0, dot + 1);
        String member = key.substring(dot + 1);
        if (key.equals(Context.SECURITY_PRINCIPAL)) {
            settings.put(Setting.USER.key(), value);
        } else if (key.equals(Context.SECURITY_CREDENTIALS)) {
            settings.put(Setting.PASSWORD.key(), Secrets.literal(value));
        } else if (key.equalsIgnoreCase(FACTORY_NAMES)) {
            defaultNames.addAll(SettingValues.list(value));
        } else if (family.equalsIgnoreCase("connectionFactory.")) {
            factoryUrls.put(member, value);
        } else if (family.equalsIgnoreCase("queue.") && !isQueueSetting(member)) {
            bind(member, Destinations.of(Address.queue(destinationName(key, value))));
        } else if (family.equalsIgnoreCase("topic.")) {
            bind(member, Destinations.of(Address.topic(destinationName(key, value))));
        } else if (isMeantAsSetting(key, family)) {
            settings.put(key, value);
        }
    }

    private static boolean isQueueSetting(String member) {
        int dot = member.lastIndexOf('.');
        return dot > 0 && Setting.QUEUE.containsKey(member.substring(dot + 1));
    }

    /** Other libraries' keys are dotted, and some programs pass all the system properties: neither is an error. */
    private static boolean isMeantAsSetting(String key, String family) {
        if (System.getProperty(key) != null && !Setting.keys().contains(key)) {
            return false;
        }
        for (String known : Setting.keys()) {
            if (known.regionMatches(true, 0, family, 0, family.length())) {
                return true;
            }
        }
        return FOREIGN_FAMILIES.contains(family);
    }

    private static String destinationName(String key, String value) throws ConfigurationException {
        if (value.isBlank()) {
            throw new ConfigurationException(Text.quote(key) + " has no value. Give it the destination's name");
        }
        String name = value.strip();
        if (name.startsWith("\"") && name.endsWith("\"")) {
            throw new ConfigurationException(
                    "The quotes in the value of " + Text.quote(key) + " would be part of the name. Remove them");
        }
        return name;
    }

    private void bind(String name, Object object) throws ConfigurationException {
        if (name.isEmpty()) {
            throw new ConfigurationException("A queue., topic. or connectionFactory. key has no name after the dot");
        } else if (objects.putIfAbsent(name, object) != null) {
            throw new ConfigurationException(
                    "The JNDI name " + Text.quote(name) + " is bound by two keys. Rename or remove one");
        }
    }

    private WaybillConnectionFactory factory(String key, String url) throws ConfigurationException {
        try {
            WaybillConnectionFactory factory = new WaybillConnectionFactory(url.strip());
            settings.forEach(factory::setProperty);
            return factory;
        } catch (IllegalArgumentException bad) {
            throw misconfigured(
                    "The connection factory for " + Text.quote(key) + " cannot be made. " + bad.getMessage(), bad);
        }
    }

    /** Returns the object with this full name, or null if the name is that of a context. */
    @Nullable
    Object find(String name) throws NamingException {
        Object bound = objects.get(name);
        int slash = name.indexOf('/');
        String first = slash < 0 ? name : name.substring(0, slash);
        String rest = slash < 0 ? "" : name.substring(slash + 1);
        if (bound != null) {
            return bound;
        } else if (first.equals(DYNAMIC_QUEUES)) {
            return rest.isEmpty() ? null : Destinations.of(Address.queue(rest));
        } else if (first.equals(DYNAMIC_TOPICS)) {
            return rest.isEmpty() ? null : Destinations.of(Address.topic(rest));
        } else if (name.isEmpty() || !children(name + "/").isEmpty()) {
            return null;
        } else if (defaultNames.contains(name)) {
            throw missingUrl();
        }
        throw new NameNotFoundException(Text.quote(name) + " is not bound; the nearest name is "
                + Text.quote(Text.nearest(name, objects.keySet()))
                + ". Bind a queue with the key queue.NAME, or look up dynamicQueues/NAME");
    }

    /** Returns the next part of each name that begins with {@code prefix}. */
    Set<String> children(String prefix) {
        Set<String> children = new TreeSet<>();
        for (String name : objects.subMap(prefix, prefix + Character.MAX_VALUE).keySet()) {
            int slash = name.indexOf('/', prefix.length() + 1);
            children.add(name.substring(prefix.length(), slash < 0 ? name.length() : slash));
        }
        return children;
    }
}
