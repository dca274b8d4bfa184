package io.lakeferry.connector;

import static io.lakeferry.contract.DestinationContract.APPEND;
import static io.lakeferry.contract.DestinationContract.OVERWRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.contract.DestinationContract;
import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Lake;
import io.lakeferry.contract.Scenario;
import io.lakeferry.contract.Vendor;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.TableName;
import io.lakeferry.fixture.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeltaDestinationIT extends DestinationContract {
    private static final int COMMITS_PER_PROCESS = 15;

    @TempDir
    Path lake;

    @Override
    protected Destination emptyDestination() {
        return DirectCopy.delta(lake);
    }

    @Override
    protected int uncommitted() throws IOException {
        return Lake.uncommittedFiles(lake.resolve("shop/sales")).size();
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
        List<Process> racers = new ArrayList<>();
        for (String name : List.of("a", "b", "c")) {
            racers.add(new ProcessBuilder(
                            Checkout.JAVA,
                            "-XX:TieredStopAtLevel=1",
                            "-Duser.language=ar",
                            "-Duser.country=EG",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Racer.class.getName(),
                            lake.toString(),
                            name)
                    .redirectErrorStream(true)
                    .start());
        }
        for (Process racer : racers) {
            String output = new String(racer.getInputStream().readAllBytes(), UTF_8);
            assertThat(racer.waitFor()).as(output).isZero();
        }

        assertThat(rows()).hasSize(3 * COMMITS_PER_PROCESS).doesNotHaveDuplicates();
        assertThat(uncommitted()).isZero();
    }

    /** Appends rows one commit at a time, trying again whenever the fence turns it away. */
    static final class Racer {
        public static void main(String[] arguments) {
            DirectCopy copier = new DirectCopy(scratchSource(), DirectCopy.delta(Path.of(arguments[0])));
            for (int done = 0; done < COMMITS_PER_PROCESS; ) {
                DirectCopy.Staged staged = null;
                try {
                    staged = copier.stage(
                            new Relation.Query("select '" + arguments[1] + done + "' as id"), TABLE, APPEND);
                    copier.commit(staged);
                    done++;
                } catch (LakeferryException e) {
                    if (e.problem().code() != ErrorCode.COMMIT_CONFLICT) {
                        throw e;
                    }
                    if (staged != null) {
                        copier.destination().abort(staged.load());
                    }
                }
            }
        }

        private Racer() {}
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
