package io.waybill.spring;

import static io.waybill.spring.PropertyNames.PREFIX;
import static io.waybill.spring.PropertyNames.URL;

import io.waybill.WaybillConnectionFactory;
import io.waybill.settings.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The {@code waybill.*} properties: a URL, which is empty if none is given, and settings by their own keys. */
record WaybillProperties(String url, Map<String, String> settings) {
    static WaybillProperties of(Environment environment) {
        Map<String, String> values = new LinkedHashMap<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            // One source at a time, so that the first wins even if the next has another spelling or a longer list.
            read(source, new Binder(List.of(source), new PropertySourcesPlaceholdersResolver(environment)))
                    .forEach(values::putIfAbsent);
        }
        // As with waybill.user=${MQ_USER:}, an empty value is no value.
        values.values().removeIf(String::isEmpty);
        String url = Objects.requireNonNullElse(values.remove(URL), "");
        // A source that cannot list its properties still answers for a name.
        return new WaybillProperties(
                Binder.get(environment).bind(PREFIX + "." + URL, String.class).orElse(url), values);
    }

    private static Map<String, String> read(ConfigurationPropertySource source, Binder binder) {
        Map<String, String> values = new LinkedHashMap<>();
        binder.bind(PREFIX, Bindable.mapOf(String.class, String.class))
                .orElse(Map.of())
                .forEach((property, value) -> {
                    String list = listKey(property);
                    String key = PropertyNames.keyOf(property);
                    if (list != null) {
                        values.merge(list, value, (earlier, later) -> earlier + "," + later);
                    } else if (key != null) {
                        values.put(key, value);
                    } else if (!(source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource)) {
                        // Kubernetes sets WAYBILL_PORT and others beside any service of that name.
                        throw unknown(property);
                    }
                });
        return values;
    }

    /** Returns the key of the list that {@code property} is an item of, as in YAML. */
    private static @Nullable String listKey(String property) {
        String list = property.replaceFirst("\\.\\d+$", "");
        String key = list.equals(property) ? null : PropertyNames.keyOf(list);
        return key != null && !key.equals(URL) && Setting.named(key).fallback() instanceof List ? key : null;
    }

    private static BadConfiguration unknown(String property) {
        String problem = "The property " + PREFIX + "." + property + " is not one of Waybill's.";
        try {
            Setting.named(property);
        } catch (IllegalArgumentException withNearest) {
            problem += " " + withNearest.getMessage();
        }
        return new BadConfiguration(problem, "Remove it, or name waybill.url or a setting.", null);
    }

    WaybillConnectionFactory toFactory() {
        if (url.isBlank()) {
            throw new BadConfiguration(
                    "Waybill has no URL.",
                    "Set the property waybill.url, or the environment variable WAYBILL_URL, to waybill://HOST:7801"
                            + " for a server, or to waybill:file:DIRECTORY for a queue manager in this application.",
                    null);
        }
        try {
            WaybillConnectionFactory factory = new WaybillConnectionFactory(url);
            settings.forEach(factory::setProperty);
            return factory;
        } catch (IllegalArgumentException bad) {
            throw new BadConfiguration(String.valueOf(bad.getMessage()), "Correct the waybill.* properties.", bad);
        }
    }

    /** Shows no value, since any may be a secret. */
    @Override
    public String toString() {
        return "WaybillProperties" + settings.keySet();
    }
}
