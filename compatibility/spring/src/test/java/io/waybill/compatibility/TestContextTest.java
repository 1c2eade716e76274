package io.waybill.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.QueueSettings;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

class TestContextTest {
    private static final String PRODUCTION = "spring.config.additional-location=classpath:production/";

    /** Spring keeps each context open, so the second to create this queue would fail if they shared. */
    private static void assertOwnAndInMemory(WaybillConnectionFactory factory) throws JMSException {
        assertThat(factory.getUrl()).startsWith("waybill:mem:test-");
        try (Admin admin = factory.admin()) {
            admin.createQueue("only-one");
        }
    }

    @Nested
    @SpringBootTest(classes = Site.Defaults.class)
    class WithNoUrl {
        @Test
        void itHasAQueueManagerOfItsOwn(@Autowired WaybillConnectionFactory factory) throws JMSException {
            assertOwnAndInMemory(factory);
        }
    }

    @Nested
    @SpringBootTest(classes = Site.Defaults.class, properties = PRODUCTION)
    class WithTheApplicationsUrl {
        @Test
        void itKeepsTheQueuesSettingsButNotThePlaceThePortOrThePassword(@Autowired WaybillConnectionFactory factory)
                throws JMSException {
            assertOwnAndInMemory(factory);
            assertThat(Path.of("target/production")).doesNotExist();
            assertThat(factory.toUrl()).doesNotContain("listen");
            try (Admin admin = factory.admin()) {
                assertThat(admin.queue("orders").settings())
                        .isEqualTo(QueueSettings.DEFAULTS.withMaxMessages(5).withMaxDeliveries(3));
            }
        }
    }

    @Nested
    @SpringBootTest(classes = Site.Defaults.class, properties = PRODUCTION)
    @ActiveProfiles("staging")
    class WithAProfilesUrl {
        @Test
        void itUsesThat(@Autowired WaybillConnectionFactory factory) {
            assertThat(factory.getUrl()).isEqualTo("waybill:mem:staging");
        }
    }

    @Nested
    @SpringBootTest(
            classes = Site.Defaults.class,
            properties = {PRODUCTION, "waybill.password="})
    class WithTheTestsUrl {
        @DynamicPropertySource
        static void choose(DynamicPropertyRegistry properties) {
            properties.add("waybill.url", () -> "waybill:mem:chosen");
        }

        @Test
        void itUsesThat(@Autowired WaybillConnectionFactory factory) {
            assertThat(factory.getUrl()).isEqualTo("waybill:mem:chosen");
        }
    }
}
