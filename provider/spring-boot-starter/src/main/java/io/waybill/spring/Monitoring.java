package io.waybill.spring;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.waybill.WaybillConnectionFactory;
import io.waybill.metrics.WaybillMetrics;
import jakarta.jms.JMSException;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What Waybill gives the actuator. Its health indicator takes the name of Boot's own, which would miss an outage. */
final class Monitoring {
    private static final String HEALTH_ENABLED =
            "${management.health.jms.enabled:${management.health.defaults.enabled:true}}";

    private Monitoring() {}

    /** Boot binds every such bean to its registries. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    @ConditionalOnExpression("${management.metrics.enable.waybill:true}")
    static final class Metrics {
        @Bean
        @ConditionalOnMissingBean
        WaybillMetrics waybillMetrics(WaybillConnectionFactory factory) {
            return new WaybillMetrics(factory);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    @ConditionalOnExpression(HEALTH_ENABLED)
    static final class Boot4Health {
        @Bean
        @ConditionalOnMissingBean(name = {"jmsHealthIndicator", "jmsHealthContributor"})
        HealthIndicator jmsHealthIndicator(Probe probe) {
            return () -> {
                try {
                    return Health.up().withDetails(probe.check()).build();
                } catch (JMSException down) {
                    return Health.down(down).build();
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
    @ConditionalOnExpression(HEALTH_ENABLED)
    static final class Boot3Health {
        @Bean
        @ConditionalOnMissingBean(name = {"jmsHealthIndicator", "jmsHealthContributor"})
        org.springframework.boot.actuate.health.HealthIndicator jmsHealthIndicator(Probe probe) {
            return () -> {
                var health = new org.springframework.boot.actuate.health.Health.Builder();
                try {
                    return health.up().withDetails(probe.check()).build();
                } catch (JMSException down) {
                    return health.down(down).build();
                }
            };
        }
    }
}
