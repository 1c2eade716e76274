package io.waybill.behaviour;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Runs a test of a {@link Behaviour} once over each transport. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@Tag("everywhere")
@ExtendWith(Everywhere.Runs.class)
public @interface Everywhere {
    /** Whether the test restarts its queue manager. That leaves memory out, and its clients do not reconnect. */
    boolean restarts() default false;

    /** Makes the runs. */
    final class Runs implements TestTemplateInvocationContextProvider {
        @Override
        public boolean supportsTestTemplate(ExtensionContext context) {
            return true;
        }

        @Override
        public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
            boolean restarts = context.getRequiredTestMethod()
                    .getAnnotation(Everywhere.class)
                    .restarts();
            return Stream.of(Transport.values())
                    .filter(transport -> (transport == Transport.GROUP) == (System.getProperty(Group.PROPERTY) != null))
                    .filter(transport -> !restarts || transport != Transport.MEMORY)
                    .map(transport -> new Run(transport, restarts));
        }
    }

    /** One run. */
    record Run(Transport transport, boolean restarts) implements TestTemplateInvocationContext, BeforeEachCallback {
        @Override
        public String getDisplayName(int index) {
            return transport.name();
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public void beforeEach(ExtensionContext context) {
            ((Behaviour) context.getRequiredTestInstance()).run = this;
        }
    }
}
