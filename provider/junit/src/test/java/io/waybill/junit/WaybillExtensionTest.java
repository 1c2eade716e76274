package io.waybill.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.waybill.Admin;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnectionFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Runs the static classes below, which the build itself passes over, as a user's tests. */
class WaybillExtensionTest {
    private static final Set<Path> DIRECTORIES = ConcurrentHashMap.newKeySet();

    @BeforeEach
    void forgetDirectories() {
        DIRECTORIES.clear();
    }

    @Test
    void testsRunningAtOnceEachHaveAQueueManagerThatIsRemovedAfterwardsEvenIfTheyFail() {
        Events tests = run(Separate.class);

        assertThat(failures(tests)).containsExactly("on purpose");
        assertThat(DIRECTORIES).hasSize(4).noneMatch(Files::exists);
    }

    @Test
    void aQueueManagerAskedForBeforeAllIsSharedAndCannotBeReconfigured() {
        Events tests = run(Shared.class);

        assertThat(tests.succeeded().count()).isEqualTo(2);
        assertThat(failures(tests)).singleElement().asString().contains("the class's @WaybillTest");
        assertThat(DIRECTORIES).hasSize(1).noneMatch(Files::exists);
    }

    @Test
    void innerSettingsOverrideOuterOnes() {
        run(Layered.class).assertStatistics(tests -> tests.succeeded(1).failed(0));
    }

    @Test
    void aBadSettingFailsTheTestAndNamesTheCause() {
        assertThat(failures(run(Misspelt.class)))
                .satisfiesExactlyInAnyOrder(
                        unknown -> assertThat(unknown).contains("autoCraete", "autoCreate"),
                        bare -> assertThat(bare).contains("key=value"));
    }

    private static Events run(Class<?> tests) {
        return EngineTestKit.engine("junit-jupiter")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
                .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
                .selectors(selectClass(tests))
                .execute()
                .testEvents();
    }

    private static List<String> failures(Events tests) {
        return tests.failed().stream()
                .map(event -> event.getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow()
                        .getMessage())
                .toList();
    }

    private static void note(TestQueueManager waybill) {
        Path directory = Path.of(WaybillUrl.parse(waybill.url()).location());
        assertThat(directory).isDirectory();
        DIRECTORIES.add(directory);
    }

    @WaybillTest
    static class Separate {
        private final TestQueueManager fromConstructor;

        Separate(TestQueueManager waybill) {
            fromConstructor = waybill;
        }

        @BeforeEach
        void createAQueueThatMustNotExist(Admin admin) throws JMSException {
            admin.createQueue("orders");
            note(fromConstructor);
        }

        @RepeatedTest(3)
        void passes(TestQueueManager waybill, XAConnectionFactory factory) {
            assertThat(waybill).isSameAs(fromConstructor);
            assertThat(factory).isSameAs(waybill.connectionFactory());
        }

        @Test
        void failsWithAConnectionOpen(XAConnectionFactory factory) throws JMSException {
            factory.createXAConnection().createXASession();
            throw new AssertionError("on purpose");
        }
    }

    @WaybillTest
    static class Shared {
        @BeforeAll
        static void createQueue(Admin admin) throws JMSException {
            admin.createQueue("orders");
        }

        @RepeatedTest(2)
        void findsIt(TestQueueManager waybill) throws JMSException {
            assertThat(waybill.admin().queue("orders").messages()).isZero();
            note(waybill);
        }

        @Test
        @WaybillTest("autoCreate=false")
        void wantsOtherSettings(TestQueueManager waybill) {
            note(waybill);
        }
    }

    @WaybillTest({"queue.a.maxMessages=1", "queue.b.maxMessages=1", "queue.c.maxMessages=1"})
    static class Layered {
        @Nested
        @WaybillTest({"queue.b.maxMessages=2", "queue.c.maxMessages=2"})
        class Inner {
            @Test
            @WaybillTest("queue.c.maxMessages=3")
            void seesAllThree(Admin admin) throws JMSException {
                assertThat(admin.queue("a").settings().maxMessages()).isEqualTo(1);
                assertThat(admin.queue("b").settings().maxMessages()).isEqualTo(2);
                assertThat(admin.queue("c").settings().maxMessages()).isEqualTo(3);
            }
        }
    }

    static class Misspelt {
        @Test
        @WaybillTest("autoCraete=false")
        void hasAnUnknownKey(TestQueueManager waybill) {
            note(waybill);
        }

        @Test
        @WaybillTest("autoCreate")
        void hasNoValue(TestQueueManager waybill) {
            note(waybill);
        }
    }
}
