package io.lakeferry.product;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of the layout, as docs/architecture.md states them. */
class ArchitectureIT {
    private static final String[] SERVICES = {
        "io.lakeferry.job..", "io.lakeferry.extractor..", "io.lakeferry.loader..", "io.lakeferry.monitor.."
    };
    private static final String[] RUNTIME = {
        "io.quarkus..",
        "io.smallrye..",
        "jakarta..",
        "org.eclipse.microprofile..",
        "org.apache.kafka.clients..",
        "io.lakeferry.messaging.."
    };
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/end-to-end/"))
            .importPackages("io.lakeferry");

    @Test
    void coreStandsOnTheJdkAndParsersAlone() {
        noClasses()
                .that()
                .resideInAPackage("io.lakeferry.core..")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages(
                        "io.lakeferry.core..",
                        "java..",
                        "org.jspecify..",
                        "com.fasterxml.jackson..",
                        "org.snakeyaml..",
                        "com.cronutils..")
                .check(PRODUCT);
    }

    @Test
    void connectorsAndBatchesArePlainJava() {
        noClasses()
                .that()
                .resideInAnyPackage("io.lakeferry.connector..", "io.lakeferry.batches..", "io.lakeferry.storage..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(RUNTIME)
                .check(PRODUCT);
    }

    @Test
    void onlyTheCommandLineKnowsAServiceOtherThanItself() {
        for (String service : SERVICES) {
            noClasses()
                    .that()
                    .resideOutsideOfPackages(service, "io.lakeferry.cli..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(service)
                    .check(PRODUCT);
        }
        slices().matching("io.lakeferry.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({
        "org.postgresql.., io.lakeferry.connector.postgresql..",
        "io.lakeferry.connector.postgresql.., io.lakeferry.connector.postgresql..",
        "com.microsoft.., io.lakeferry.connector.sqlserver..",
        "io.lakeferry.connector.sqlserver.., io.lakeferry.connector.sqlserver..",
        "org.mariadb.., io.lakeferry.connector.mysql..",
        "io.lakeferry.connector.mysql.., io.lakeferry.connector.mysql..",
        "io.delta.., io.lakeferry.connector.delta..",
        "software.amazon.., io.lakeferry.storage..",
        "org.apache.hadoop.fs.azurebfs.., io.lakeferry.storage..",
        "io.lakeferry.connector.delta.., io.lakeferry.connector..",
        "io.lakeferry.connector.files.., io.lakeferry.connector.files..",
        "io.lakeferry.connector.jdbc.., io.lakeferry.connector.."
    })
    void vendorsStayInTheirConnector(String vendor, String connector) {
        noClasses()
                .that()
                .resideOutsideOfPackage(connector)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(vendor)
                .check(PRODUCT);
    }

    @Test
    void kernelsInternalsStayWithTheLog() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(DeltaLog|Checkpoints)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.delta.kernel.internal..")
                .check(PRODUCT);
    }
}
