package io.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.waybill.settings.Setting;
import io.waybill.spring.metadata.IdeMetadata;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.configurationmetadata.ConfigurationMetadataProperty;
import org.springframework.boot.configurationmetadata.ConfigurationMetadataRepositoryJsonBuilder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

class WaybillPropertiesTest {
    private final MockEnvironment environment = new MockEnvironment();

    @ParameterizedTest
    @CsvSource({
        "connect-timeout, connectTimeout",
        "connectTimeout, connectTimeout",
        "connect_timeout, connectTimeout",
        "queue.orders.max-deliveries, queue.orders.maxDeliveries",
        "queue.Orders.EU-west.maxBytes, queue.Orders.EU-west.maxBytes",
        "queue.[a b/é].kind, queue.a b/é.kind",
        "queue.kind.kind, queue.kind.kind",
        "list.2027, list.2027"
    })
    void eachOfBootsSpellingsNamesTheSettingAndAQueueKeepsItsName(String property, String key) {
        environment.setProperty("waybill." + property, "1");

        assertThat(WaybillProperties.of(environment).settings()).containsOnly(entry(key, "1"));
    }

    @Test
    void aVariableOverridesAFileInAnySpellingAndStrangersAreIgnored() {
        environment.withProperty("waybill.url", "waybill:mem:file").setProperty("waybill.poolSize", "1");
        variables(Map.of(
                "WAYBILL_URL", "waybill:mem:variable",
                "WAYBILL_POOL_SIZE", "2",
                "WAYBILL_POOLWAIT", "3s",
                "WAYBILL_QUEUE_ORDERS_MAX_BYTES", "4",
                "WAYBILL_PORT", "tcp://service",
                "WAYBILL_SERVICE_HOST", "service"));

        assertThat(WaybillProperties.of(environment))
                .isEqualTo(new WaybillProperties(
                        "waybill:mem:variable",
                        Map.of("poolSize", "2", "poolWait", "3s", "queue.orders.maxBytes", "4")));
    }

    @Test
    void yamlListsAndPlaceholdersWorkAndAHigherListReplacesALowerOne() throws IOException {
        environment.withProperty("limit", "7").setProperty("waybill.role.clerk.send[0]", "orders");
        yaml("""
                waybill:
                  user: ann
                  user.ann.roles: [clerk, auditor]
                  role.clerk.send: [a, b]
                  prefetch: ${limit}
                  trusted-packages:
                    - com.shop
                    - com.bank
                """);

        assertThat(WaybillProperties.of(environment).settings())
                .containsOnly(
                        entry("user", "ann"),
                        entry("user.ann.roles", "clerk,auditor"),
                        entry("role.clerk.send", "orders"),
                        entry("prefetch", "7"),
                        entry("trustedPackages", "com.shop,com.bank"));
    }

    @ParameterizedTest
    @CsvSource({
        "pasword, hunter2, waybill.pasword .* nearest is 'password'",
        "queue.orders.max-delivery, 3, nearest is 'queue.orders.maxDeliveries'",
        "pool-size, many, 'poolSize' cannot be 'many'",
        "auto-create, false, belongs to the queue manager",
        "url, tcp://localhost, not a Waybill URL",
        "url, '', Set the property waybill.url"
    })
    void aMistakeIsNamedAndNoSecretIsShown(String property, String value, String explanation) {
        environment.withProperty("waybill.url", "waybill://localhost").setProperty("waybill." + property, value);

        assertThatThrownBy(() -> WaybillProperties.of(environment).toFactory())
                .hasMessageFindingMatch(explanation)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void anIdeIsToldOfEverySettingByANameThatBinds(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("metadata.json");
        IdeMetadata.main(new String[] {"../../docs", file.toString()});
        Map<String, ConfigurationMetadataProperty> known;
        try (InputStream json = Files.newInputStream(file)) {
            known = ConfigurationMetadataRepositoryJsonBuilder.create(json)
                    .build()
                    .getAllProperties();
        }

        assertThat(known.keySet().stream().map(name -> PropertyNames.keyOf(name.substring("waybill.".length()))))
                .contains("url")
                .containsAll(Setting.keys().stream()
                        .filter(key -> !Setting.named(key).isFamily())
                        .toList());
        assertThat(known.get("waybill.reconnect-timeout").getType()).isEqualTo("java.time.Duration");
        assertThat(known.get("waybill.reconnect-timeout").getDescription()).contains("keeps trying", "Default: 5m");
        assertThat(known.get("waybill.queue").getDescription()).contains("waybill.queue.NAME.max-deliveries");
    }

    private void variables(Map<String, Object> variables) {
        environment.getPropertySources().addFirst(new SystemEnvironmentPropertySource("systemEnvironment", variables));
    }

    private void yaml(String text) throws IOException {
        new YamlPropertySourceLoader()
                .load("yaml", new ByteArrayResource(text.getBytes(StandardCharsets.UTF_8)))
                .forEach(environment.getPropertySources()::addLast);
    }
}
