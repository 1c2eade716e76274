package io.waybill.spring;

import io.waybill.WaybillConnectionFactory;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Fallback;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/**
 * Makes a {@link WaybillConnectionFactory} from the {@code waybill.*} properties, and over it the {@code
 * jmsConnectionFactory} that Boot gives to {@code JmsTemplate} and {@code @JmsListener}.
 */
// By name, Boot 3.5's and then Boot 4's, since the classes moved.
@AutoConfiguration(
        afterName = {
            "dev.snowdrop.boot.narayana.autoconfigure.NarayanaAutoConfiguration",
            "org.springframework.boot.autoconfigure.transaction.jta.JtaAutoConfiguration",
            "org.springframework.boot.transaction.jta.autoconfigure.JtaAutoConfiguration"
        },
        beforeName = {
            "org.springframework.boot.autoconfigure.jms.JmsAutoConfiguration",
            "org.springframework.boot.jms.autoconfigure.JmsAutoConfiguration"
        })
@Import({
    Pooling.UnderNarayana.class,
    Pooling.UnderOtherJta.class,
    Pooling.Cached.class,
    CamelWiring.class,
    Monitoring.Metrics.class,
    Monitoring.Boot3Health.class,
    Monitoring.Boot4Health.class
})
public final class WaybillAutoConfiguration {
    WaybillAutoConfiguration() {}

    @Bean
    @Fallback
    @ConditionalOnMissingBean
    WaybillConnectionFactory waybillConnectionFactory(Environment environment, ObjectProvider<TestIsolation> test) {
        WaybillProperties given = WaybillProperties.of(environment);
        TestIsolation isolation = test.getIfAvailable();
        WaybillConnectionFactory factory =
                (isolation == null ? given : isolation.apply(given, environment)).toFactory();
        if (WaybillUrl.parse(factory.toUrl()).scheme().isEmbedded()) {
            open(factory);
        }
        return factory;
    }

    /** Opens it now, so that its timers and port work from the start, and a locked directory stops the application. */
    private static void open(WaybillConnectionFactory embedded) {
        try {
            embedded.createConnection().close();
        } catch (JMSSecurityException open) {
            // It is open, and the application may have credentials for each connection.
        } catch (JMSException refused) {
            embedded.close();
            throw new BadConfiguration(
                    String.valueOf(refused.getMessage()), "Remove that cause, or change waybill.url.", refused);
        }
    }

    @Bean
    Probe waybillProbe(WaybillConnectionFactory factory) {
        return new Probe(factory);
    }

    @Bean
    OutageWatch waybillOutageWatch(ApplicationContext context, WaybillConnectionFactory factory, Probe probe) {
        return new OutageWatch(context, factory, probe);
    }
}
