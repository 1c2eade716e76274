package io.waybill.junit;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.error.Text;
import io.waybill.settings.Settings;
import java.io.IOException;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Opens a queue manager when a parameter first asks for one, and leaves its closing to JUnit's store. */
final class WaybillExtension implements ParameterResolver {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(WaybillExtension.class);

    /** JUnit closes an {@code AutoCloseable} only from 5.13 on. */
    @SuppressWarnings("deprecation")
    private record Opened(TestQueueManager manager, Settings settings)
            implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        @Override
        public void close() throws IOException {
            manager.close();
        }
    }

    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == TestQueueManager.class
                || type == Admin.class
                || type == WaybillConnectionFactory.class
                || (type.getPackageName().equals("jakarta.jms")
                        && type.isAssignableFrom(WaybillConnectionFactory.class));
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Settings settings = settings(context);
        Opened opened = context.getStore(NAMESPACE)
                .getOrComputeIfAbsent(
                        Opened.class, key -> new Opened(new TestQueueManager(settings), settings), Opened.class);
        if (!opened.settings().toMap().equals(settings.toMap())) {
            throw new ExtensionConfigurationException("This test cannot have settings of its own, since its class"
                    + " asked for a queue manager before it began. Put them in the class's @WaybillTest.");
        }
        Class<?> type = parameter.getParameter().getType();
        if (type == TestQueueManager.class) {
            return opened.manager();
        }
        return type == Admin.class ? opened.manager().admin() : opened.manager().connectionFactory();
    }

    private static Settings settings(ExtensionContext context) {
        Settings settings = context.getParent().map(WaybillExtension::settings).orElse(Settings.DEFAULTS);
        String[] pairs = AnnotationSupport.findAnnotation(context.getElement(), WaybillTest.class)
                .map(WaybillTest::value)
                .orElse(new String[0]);
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw new ExtensionConfigurationException(
                        "The setting " + Text.quote(pair) + " in @WaybillTest has no value. Write key=value.");
            }
            settings = settings.with(parts[0], parts[1]);
        }
        return settings;
    }
}
