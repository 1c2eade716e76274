package io.waybill;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.waybill");

    @Test
    void dependenciesPointOneWay() {
        layeredArchitecture()
                .consideringAllDependencies()
                .layer("front")
                .definedBy(
                        "io.waybill",
                        "io.waybill.jndi..",
                        "io.waybill.narayana..",
                        "io.waybill.managed..",
                        "io.waybill.metrics..")
                .layer("jms")
                .definedBy("io.waybill.jms..")
                .layer("manager")
                .definedBy("io.waybill.manager..")
                .layer("network")
                .definedBy("io.waybill.network..")
                .layer("engine")
                .definedBy("io.waybill.engine..")
                .layer("store contract")
                .definedBy("io.waybill.store")
                .layer("store")
                .definedBy("io.waybill.store.*..")
                .whereLayer("jms")
                .mayOnlyBeAccessedByLayers("front")
                .whereLayer("manager")
                .mayOnlyBeAccessedByLayers("front")
                .whereLayer("network")
                .mayOnlyBeAccessedByLayers("front", "manager")
                .whereLayer("engine")
                .mayOnlyBeAccessedByLayers("manager")
                .whereLayer("store contract")
                .mayOnlyBeAccessedByLayers("engine", "manager", "store")
                .whereLayer("store")
                .mayOnlyBeAccessedByLayers("manager")
                .check(PRODUCT);
    }

    @Test
    void theEngineUsesNoJmsSocketFileOrLock() {
        noClasses()
                .that()
                .resideInAPackage("io.waybill.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "jakarta..", "java.net..", "java.io..", "java.nio..", "java.util.concurrent.locks..")
                .check(PRODUCT);
    }

    @Test
    void theEngineReadsOnlyTheClocksItWasGiven() {
        noClasses()
                .that()
                .resideInAPackage("io.waybill.engine..")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class)
                .check(PRODUCT);
    }

    @Test
    void eachLibraryStaysInItsOwnPackage() {
        confine("io.waybill.store.h2..", "org.h2..");
        confine("io.waybill.network..", "io.netty..");
        confine("io.waybill.security..", "com.nimbusds..");
        confine("io.waybill.metrics..", "io.micrometer..");
        confine("io.waybill.narayana..", "com.arjuna..", "org.jboss..", "jakarta.transaction..");
    }

    private static void confine(String home, String... library) {
        noClasses()
                .that()
                .resideOutsideOfPackage(home)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(library)
                .check(PRODUCT);
    }

    @Test
    void noClassHasAVagueName() {
        classes().should().haveNameNotMatching(".*(Util|Utils|Helper|Impl)").check(PRODUCT);
    }
}
