package io.lakeferry.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.core.job.Endpoint;
import io.lakeferry.fixture.Cli;
import io.lakeferry.fixture.Readers;
import io.lakeferry.fixture.TestStore;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged product on remote stores, checked by Spark. */
class StoresIT {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"S3, AZURITE", "AZURITE, S3"})
    void filesOfOneStoreBecomeDeltaTablesInAnother(TestStore from, TestStore to) throws Exception {
        Endpoint inbox = from.newFolder(directory);
        Endpoint lake = to.newFolder(directory);
        try (Store store = TestStore.open(inbox)) {
            new Folder(store)
                    .create(
                            "in/a b.csv",
                            IntStream.rangeClosed(1, 50_000)
                                    .mapToObj(id -> id + ";größe" + id + "\n")
                                    .collect(joining("", "id;name\n", "bad"))
                                    .getBytes(UTF_8));
        }
        Path job = Files.writeString(
                directory.resolve("job.yaml"), """
                name: remote
                source: %s
                destination: %s
                defaults: {schemaFolder: false}
                tables: [{path: in/*.csv, to: dbo.numbers, read: newFiles, badRowsTo: dbo.rejected}]
                """.formatted(TestStore.yaml(inbox), TestStore.yaml(lake)));

        Cli.Outcome outcome = Cli.call("run", job, "--json", "--verbose");

        assertThat(outcome.exitCode()).as(outcome.err()).isZero();
        assertThat(outcome.out() + outcome.err()).doesNotContain(inbox.password(), lake.password());
        assertThat(outcome.run().tables())
                .extracting(table -> table.name() + " " + table.rowsWritten())
                .containsExactly("numbers 50000", "rejected 1");
        assertThat(Readers.shared()
                        .sql("SELECT count(*), sum(id), max(name) FROM "
                                + Readers.table(TestStore.download(lake, directory.resolve("copy"))
                                        .resolve("numbers"))))
                .containsExactly(List.of("50000", "1250025000", "größe9999"));
    }
}
