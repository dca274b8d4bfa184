package io.lakeferry.connector;

import static io.lakeferry.contract.DestinationContract.APPEND;
import static io.lakeferry.contract.DestinationContract.OVERWRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Lake;
import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.StorageContract;
import io.lakeferry.contract.Vendor;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.Checkout;
import io.lakeferry.fixture.TestStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeltaDestinationIT extends StorageContract {

    private Path lake;

    @Override
    protected TestStore kind() {
        return TestStore.LOCAL;
    }

    @BeforeEach
    void createLake() throws IOException {
        lake = Files.createDirectories(Path.of(endpoint.url()));
    }

    @Test
    void theLogIsCheckpointedAndOldPositionsGo() throws IOException {
        for (int id = 10; id < 22; id++) {
            write(id + " as id", APPEND);
        }
        Path log = lake.resolve("shop/sales/_delta_log");
        for (int version = 0; version < 10; version++) {
            Files.delete(log.resolve("0".repeat(19) + version + ".json"));
        }

        write("22 as id", APPEND);

        assertThat(rows()).hasSize(13);
        assertThat(lake.resolve("shop/sales/_lakeferry").toFile().list()).hasSize(2);
    }

    @Test
    void aTableIsNotMadeOverOtherFilesOrInsideAnotherTable() throws IOException {
        Files.writeString(Files.createDirectories(lake.resolve("plain")).resolve("data.parquet"), "");
        copier.copy(new Relation.Query("select 1 as id"), new TableName(null, "shop"), OVERWRITE);

        assertThatThrownBy(() -> destination.inspect(new TableName(null, "plain"), OVERWRITE))
                .hasMessageContaining("is not a Delta table");
        assertThatThrownBy(() -> destination.inspect(TABLE, OVERWRITE)).hasMessageContaining("inside the Delta table");
    }

    @Test
    void aDroppedTableLoadsAfreshButNotFromAnOlderLoad() throws IOException {
        write("1 as id", APPEND);
        DirectCopy.Staged stale = stage("2 as id", APPEND);
        FileUtils.deleteDirectory(lake.resolve("shop").toFile());

        assertThatThrownBy(() -> copier.commit(stale)).hasMessageContaining("dropped during the run");
        write("3 as id", APPEND);
        assertThat(rows()).containsExactly("3");
    }

    @Test
    void aTableOfTheFirstReleaseGoesOn() throws IOException {
        FileUtils.copyDirectory(
                Checkout.HOME
                        .resolve("end-to-end/src/test/resources/first-release/table")
                        .toFile(),
                lake.resolve("shop/sales").toFile());

        write("2 as id", APPEND);
        assertThat(rows()).containsExactly("1", "2");
        write("3 as id", TableSettings.DEFAULT);
        assertThat(rows()).as("its rows are known to be the job's own").containsExactly("3");
    }

    @Test
    void racingProcessesLoseNoCommit() throws Exception {
        race(3, 15);
    }

    @Test
    void aLogThatNamesAFileOutsideTheRootIsNotFollowed() throws IOException {
        write("1 as id", APPEND);
        Path table = lake.resolve("shop/sales");
        String name = Lake.dataFiles(table).get(0);
        Path entry = table.resolve("_delta_log/" + "0".repeat(20) + ".json");
        String log = Files.readString(entry);

        Files.writeString(
                entry, log.replace(name, "file:" + Files.copy(table.resolve(name), lake.resolve("cloned.parquet"))));
        assertThat(rows()).containsExactly("1");
        Files.writeString(
                entry, log.replace(name, "file:" + Files.copy(table.resolve(name), scratch.resolve("other.parquet"))));
        assertThatThrownBy(this::rows).hasMessageContaining("lies outside");
    }

    @Test
    void aMergeRewritesOnlyTheFilesThatHoldItsKeys() throws IOException {
        try (Scenario job = new Scenario(Vendor.POSTGRESQL.emptySource(), lake, destination)) {
            job.entry("read: watermark, watermark: mark, write: merge")
                    .sql(
                            "CREATE TABLE subject (id integer PRIMARY KEY, name text, mark integer)",
                            "INSERT INTO subject VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3)")
                    .run();
            Path first = job.folder().resolve(Lake.dataFiles(job.folder()).get(0));
            job.sql("INSERT INTO subject VALUES (10, 'j', 10), (11, 'k', 11)").run();
            byte[] content = Files.readAllBytes(first);
            Files.writeString(first, "a merge that opens this fails");

            job.sql(
                            "UPDATE subject SET name = 'new', mark = 12 WHERE id = 10",
                            "INSERT INTO subject VALUES (0, 'below', 13)")
                    .run();

            Files.write(first, content);
            assertThat(job.rows("id", "name")).containsExactly("0 below", "1 a", "10 new", "11 k", "2 b", "3 c");
        }
    }
}
