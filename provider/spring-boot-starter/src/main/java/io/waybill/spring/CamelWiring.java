package io.waybill.spring;

import jakarta.jms.ConnectionFactory;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.spi.ComponentCustomizer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Camel finds a factory by itself only if there is exactly one, and the starter has both Waybill's and its pool. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(JmsComponent.class)
final class CamelWiring {
    @Bean
    ComponentCustomizer waybillCamelCustomizer(ObjectProvider<ConnectionFactory> factory) {
        return (name, component) -> {
            // A subclass is some other provider's component.
            if (component.getClass() == JmsComponent.class
                    && component instanceof JmsComponent jms
                    && jms.getConnectionFactory() == null
                    && jms.isAllowAutoWiredConnectionFactory()) {
                factory.ifUnique(jms::setConnectionFactory);
            }
        };
    }
}
