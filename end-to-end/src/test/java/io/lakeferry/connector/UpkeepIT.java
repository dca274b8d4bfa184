package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.Lake;
import io.lakeferry.contract.Scenario;
import io.lakeferry.fixture.Postgres;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that is written very often. Its age is made by setting the times of its files. */
class UpkeepIT {
    private static final int RUNS = 70;

    @TempDir
    Path directory;

    private void age(Path table, Duration age) throws IOException {
        try (Stream<Path> files = Files.walk(table)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
            }
        }
    }

    /** Lets time pass for what the log and the position say themselves. Checkpoints would remember, and so go. */
    private void backdate(Path table, Duration age) throws IOException {
        try (Stream<Path> entries = Files.list(table.resolve("_delta_log"));
                Stream<Path> positions = Files.list(table.resolve("_lakeferry"))) {
            for (Path file : Stream.concat(entries, positions).toList()) {
                if (file.toString().endsWith(".json")) {
                    Files.writeString(
                            file,
                            Files.readString(file)
                                    .replaceAll(
                                            "\"deletionTimestamp\":\\d+",
                                            "\"deletionTimestamp\":"
                                                    + Instant.now().minus(age).toEpochMilli())
                                    .replaceAll(
                                            "\"committedAt\":\"[^\"]+",
                                            "\"committedAt\":\"" + Instant.now().minus(age)));
                } else {
                    Files.delete(file);
                }
            }
        }
        age(table, age);
    }

    private static String[] log(Path table, String suffix) {
        return table.resolve("_delta_log").toFile().list((folder, name) -> name.endsWith(suffix));
    }

    @Test
    void smallFilesAreJoinedAndOldOnesGoAfterTheRetentionPeriod() throws IOException {
        try (Scenario job = new Scenario(Postgres.newDatabase().endpoint(), directory)) {
            Path table = job.entry("read: watermark, watermark: id")
                    .sql("CREATE TABLE subject (id serial)")
                    .folder();
            Runnable feed = () -> assertThat(
                            job.sql("INSERT INTO subject DEFAULT VALUES").written())
                    .isEqualTo(1);
            IntStream.range(0, RUNS).forEach(run -> feed.run());
            int joined = RUNS / 16;
            assertThat(job.stage().splits()).as("idle after its own compaction").isEmpty();

            backdate(table, Duration.ofDays(6));
            Path foreign = Files.writeString(table.resolve("part-00000-of-another-writer.parquet"), "");
            feed.run();
            assertThat(Lake.dataFiles(table)).hasSize(RUNS + 1 + joined + 1);

            backdate(table, Duration.ofDays(8));
            feed.run();
            assertThat(Lake.dataFiles(table)).hasSize((RUNS + 2) % 16 + joined + 1);
            assertThat(foreign).exists();

            IntStream.range(0, 25).forEach(run -> feed.run());
            assertThat(log(table, ".checkpoint.parquet")).hasSize(3);
            passAnHour(table, Duration.ofDays(2));
            feed.run();
            assertThat(log(table, ".checkpoint.parquet")).hasSize(2);
            List<String> recentlyRemoved = Lake.dataFiles(table);
            passAnHour(table, Duration.ofDays(9));
            feed.run();
            assertThat(Lake.dataFiles(table))
                    .as("only the checkpoints tell how lately they went")
                    .containsAll(recentlyRemoved);
            assertThat(log(table, ".json").length).isGreaterThan(100);

            passAnHour(table, Duration.ofDays(31));
            feed.run();
            assertThat(log(table, ".json").length).isLessThan(10);
            assertThat(job.rows()).hasSize(RUNS + 30).doesNotHaveDuplicates();
            assertThat(job.verify()).isEmpty();
        }
    }

    private void passAnHour(Path table, Duration ageOfFiles) throws IOException {
        for (File position : table.resolve("_lakeferry").toFile().listFiles()) {
            Files.writeString(
                    position.toPath(),
                    Files.readString(position.toPath())
                            .replaceAll("\"committedAt\":\"[^\"]+", "\"committedAt\":\"2020-01-01T00:00:00Z"));
        }
        age(table, ageOfFiles);
    }

    @Test
    void aFileThatDeletionVectorsMostlyHideIsRewritten() {
        try (Scenario job = new Scenario(Postgres.newDatabase().endpoint(), directory)) {
            job.entry("write: merge, key: id, deleteMissing: true, deletionVectors: true")
                    .sql("CREATE TABLE subject AS SELECT generate_series(1, 20000) AS id")
                    .run();

            job.sql("DELETE FROM subject WHERE id > 15000").run();
            assertThat(Lake.dataFiles(job.folder())).hasSize(1);
            job.sql("DELETE FROM subject WHERE id > 2").run();

            assertThat(Lake.dataFiles(job.folder())).hasSize(2);
            assertThat(job.rows()).containsExactly("1", "2");
        }
    }
}
