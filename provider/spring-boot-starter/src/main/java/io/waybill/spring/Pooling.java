package io.waybill.spring;

import dev.snowdrop.boot.narayana.core.properties.NarayanaPropertiesInitializer;
import io.waybill.WaybillConnectionFactory;
import io.waybill.narayana.NarayanaConnectionFactory;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.ConnectionFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jms.XAConnectionFactoryWrapper;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.transaction.jta.JtaTransactionManager;

/** The ways to make {@code jmsConnectionFactory}. The first that applies is used, unless the application has its own. */
final class Pooling {
    private Pooling() {}

    /** Waybill's own pool, which unlike the Narayana starter's names its resource by queue manager and user. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBean(type = "dev.snowdrop.boot.narayana.core.properties.NarayanaPropertiesInitializer")
    static final class UnderNarayana {
        /** Acts between the starter's settings and its first scan, or a transaction that some other bean begins. */
        @Bean
        static BeanPostProcessor waybillNarayanaSettings() {
            return new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String name) {
                    if (bean instanceof NarayanaPropertiesInitializer) {
                        prepareNarayana();
                    }
                    return bean;
                }
            };
        }

        private static void prepareNarayana() {
            try {
                NarayanaConnectionFactory.prepareNarayana();
            } catch (IllegalStateException unsafe) {
                throw new BadConfiguration(
                        String.valueOf(unsafe.getMessage()),
                        "In Spring Boot the directory is the property narayana.log-dir, and the identifier is"
                                + " narayana.node-identifier.",
                        unsafe);
            }
        }

        @Bean
        @Primary
        @ConditionalOnMissingBean(value = ConnectionFactory.class, ignored = WaybillConnectionFactory.class)
        NarayanaConnectionFactory jmsConnectionFactory(WaybillConnectionFactory factory) {
            return new NarayanaConnectionFactory(factory);
        }

        /** Narayana's first scan begins before the data sources have registered, and its next is two minutes away. */
        @Bean
        SmartInitializingSingleton waybillRecovery(ObjectProvider<NarayanaConnectionFactory> factories) {
            return () -> factories.forEach(NarayanaConnectionFactory::recoverSoon);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBean(JtaTransactionManager.class)
    @ConditionalOnMissingBean(value = ConnectionFactory.class, ignored = WaybillConnectionFactory.class)
    static final class UnderOtherJta {
        @Bean
        @Primary
        ConnectionFactory jmsConnectionFactory(
                WaybillConnectionFactory factory, ObjectProvider<XAConnectionFactoryWrapper> wrappers)
                throws Exception {
            XAConnectionFactoryWrapper wrapper = wrappers.getIfAvailable();
            if (wrapper == null) {
                throw new BadConfiguration(
                        "There is a JTA transaction manager, but nothing to enlist Waybill in its transactions, so a"
                                + " rollback would lose messages.",
                        "Use dev.snowdrop:narayana-spring-boot-starter, or declare an XAConnectionFactoryWrapper or"
                                + " a ConnectionFactory of your own.",
                        null);
            }
            return wrapper.wrapConnectionFactory(factory);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBooleanProperty(name = "spring.jms.cache.enabled", matchIfMissing = true)
    @ConditionalOnMissingBean(value = ConnectionFactory.class, ignored = WaybillConnectionFactory.class)
    static final class Cached {
        @Bean
        @Primary
        CachingConnectionFactory jmsConnectionFactory(WaybillConnectionFactory factory, Environment environment) {
            // JmsProperties has these three, but is in another package in each version of Boot.
            Binder properties = Binder.get(environment);
            CachingConnectionFactory caching = new SessionCache(factory);
            caching.setCacheProducers(
                    properties.bind("spring.jms.cache.producers", Boolean.class).orElse(true));
            caching.setCacheConsumers(
                    properties.bind("spring.jms.cache.consumers", Boolean.class).orElse(false));
            caching.setSessionCacheSize(properties
                    .bind("spring.jms.cache.session-cache-size", Integer.class)
                    .orElse(WaybillUrl.parse(factory.toUrl()).settings().get(Setting.POOL_SIZE)));
            return caching;
        }
    }
}
