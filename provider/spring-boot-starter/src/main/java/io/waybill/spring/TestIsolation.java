package io.waybill.spring;

import io.waybill.settings.Setting;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.Environment;

/** Keeps a test from the application's real queues, unless a URL was chosen for the test. */
final class TestIsolation {
    /** What shapes the application's behaviour. The rest would open ports, reach other hosts or need secrets. */
    private static final Set<Setting<?>> KEPT = Set.of(
            Setting.CLIENT_ID,
            Setting.TRUSTED_PACKAGES,
            Setting.PREFETCH,
            Setting.POOL_SIZE,
            Setting.POOL_WAIT,
            Setting.NAME,
            Setting.AUTO_CREATE,
            Setting.DISTRIBUTION_LIST,
            Setting.MAX_MESSAGE_SIZE,
            Setting.MAX_TRANSACTION_MESSAGES,
            Setting.TRANSACTION_TIMEOUT);

    WaybillProperties apply(WaybillProperties given, Environment environment) {
        if (!given.url().isBlank() && !urlIsFromMainFile(environment)) {
            return given;
        }
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String pair : given.url().replaceFirst("[^?]*\\??", "").split("&", -1)) {
            if (!pair.isBlank() && isKept(pair.split("=", 2)[0])) {
                query.add(pair);
            }
        }
        Map<String, String> settings = new LinkedHashMap<>(given.settings());
        settings.keySet().removeIf(key -> !isKept(key));
        String url = "waybill:mem:test-" + UUID.randomUUID();
        LogFactory.getLog(TestIsolation.class)
                .info("This test context uses " + url + ". For another queue manager, give waybill.url in the test's"
                        + " properties or in a profile.");
        return new WaybillProperties(url + query, settings);
    }

    private static boolean isKept(String key) {
        Setting<?> setting = Setting.named(key);
        return KEPT.contains(setting) || Setting.QUEUE.containsValue(setting);
    }

    private static boolean urlIsFromMainFile(Environment environment) {
        ConfigurationPropertyName name = ConfigurationPropertyName.of(PropertyNames.PREFIX + "." + PropertyNames.URL);
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            ConfigurationProperty url = source.getConfigurationProperty(name);
            if (url != null) {
                return url.getOrigin() instanceof PropertySourceOrigin origin
                        && origin.getOrigin() instanceof TextResourceOrigin text
                        && text.getResource() != null
                        && String.valueOf(text.getResource().getFilename()).startsWith("application.");
            }
        }
        return false;
    }
}
