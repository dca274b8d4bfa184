package io.lakeferry.product;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Readers;
import io.lakeferry.fixture.TestStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The packaged product on remote stores, checked by Spark. */
class StoresIT {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = {"AZURITE", "S3"})
    void aTableArrivesWithoutItsSchemaFolder(TestStore kind) throws Exception {
        Endpoint lake = kind.newFolder(directory);
        Path job = Files.writeString(directory.resolve("job.yaml"), """
                name: remote
                source: {url: "jdbc:h2:mem:"}
                destination: %s
                defaults: {schemaFolder: false}
                tables: [{query: "select x, 'größe' || x as name from system_range(1, 50000)", to: dbo.numbers}]
                """.formatted(TestStore.yaml(lake)));

        Cli.Outcome outcome = Cli.call("run", job, "--verbose");

        assertThat(outcome.exitCode()).as(outcome.err()).isZero();
        assertThat(outcome.out() + outcome.err()).doesNotContain(lake.password());
        assertThat(Readers.shared()
                        .sql("SELECT count(*), sum(x), max(name) FROM "
                                + Readers.table(TestStore.download(lake, directory.resolve("copy"))
                                        .resolve("numbers"))))
                .containsExactly(List.of("50000", "1250025000", "größe9999"));
    }
}
