package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.contract.DestinationContract;
import io.lakeferry.contract.DirectCopy;
import io.lakeferry.contract.Lake;
import io.lakeferry.contract.Scenario;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.source.Relation;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.Readers;
import io.lakeferry.fixture.TestStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parquet and CSV files as destinations. */
class PlainFilesIT extends DestinationContract {
    @TempDir
    Path directory;

    @Override
    protected Destination emptyDestination() {
        return open("format=csv");
    }

    private Destination open(String options) {
        return DestinationConnector.find(TestStore.endpoint(directory + "?" + options, null, null));
    }

    @Override
    protected int uncommitted() throws IOException {
        return Lake.uncommittedFiles(directory.resolve("_lakeferry/csv/shop/sales"))
                .size();
    }

    private List<Path> files(String table) throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve(table))) {
            return files.sorted().toList();
        }
    }

    private List<String> contents() throws IOException {
        List<String> contents = new ArrayList<>();
        for (Path file : files("shop/sales")) {
            contents.add(Files.readString(file));
        }
        return contents;
    }

    @Test
    void csvTellsTextFromNumbersNullAndFormulas() throws IOException {
        String select =
                "'=1+1' as \"a formula\", '''@x' as b, '007' as c, '' as d, cast(null as varchar) as e, -1.50 as f, 'say \"é\"' || char(10) as g,"
                        + " timestamp '2024-01-02 03:04:05' as h";
        write(select, OVERWRITE);
        assertThat(contents()).containsExactly("""
                "a formula","b","c","d","e","f","g","h"\r
                "'=1+1","''@x","007","",,-1.50,"say ""é""
                ",2024-01-02T03:04:05.000000\r
                """);

        new DirectCopy(copier.source(), open("format=csv&delimiter=;&escapeFormulas=false"))
                .copy(new Relation.Query("select " + select), TABLE, OVERWRITE);
        assertThat(Readers.shared()
                        .sql("SELECT _c0, _c2, _c6 FROM csv.`" + directory.resolve("shop/sales")
                                + "` WITH ('sep' = ';', 'multiLine' = 'true', 'escape' = '\"') WHERE _c2 <> 'c'"))
                .containsExactly(List.of("=1+1", "007", "say \"é\"\n"));
    }

    @Test
    void eachRowIsHandedOutOnceEvenAfterAKill() throws IOException {
        for (int id = 0; id < 17; id++) {
            write(id + " as id", APPEND);
        }
        assertThat(files("shop/sales")).as("nothing is compacted").hasSize(17);
        FileUtils.cleanDirectory(directory.resolve("shop/sales").toFile());
        Path mark = directory.resolve("_lakeferry/csv/shop/sales/_lakeferry/delivered");
        byte[] before = Files.readAllBytes(mark);
        write("17 as id", APPEND);
        assertThat(contents()).as("what was fetched stays away").containsExactly("\"id\"\r\n17\r\n");

        // As if the process had died between the commit and the delivery.
        Files.write(mark, before);
        Files.delete(files("shop/sales").get(0));
        destination.inspect(TABLE, APPEND);

        assertThat(contents()).containsExactly("\"id\"\r\n17\r\n");
    }

    @Test
    void filesOfOthersAreNeitherMixedWithNorDeleted() throws IOException {
        write("1 as id", OVERWRITE);
        Files.writeString(directory.resolve("shop/sales/theirs.csv"), "theirs");
        write("2 as id", OVERWRITE);

        assertThat(contents()).containsExactly("\"id\"\r\n2\r\n", "theirs");
        assertThat(Lake.dataFiles(directory.resolve("_lakeferry/csv/shop/sales")))
                .hasSize(1);
        assertThatThrownBy(() -> open("format=parquet").inspect(TABLE, OVERWRITE))
                .hasMessageContaining("holds part-");
        assertThatThrownBy(() -> DirectCopy.delta(directory).inspect(TABLE, OVERWRITE))
                .hasMessageContaining("holds part-");
    }

    @Test
    void parquetFilesFollowAWatermarkAndAMerge() throws IOException {
        try (Scenario job = new Scenario(Postgres.newDatabase(), directory, open("format=parquet"))) {
            job.entry("read: watermark, watermark: mark, write: merge")
                    .sql(
                            "CREATE TABLE subject (id integer PRIMARY KEY, name text, mark integer)",
                            "INSERT INTO subject VALUES (1, 'a', 1), (2, 'b', 2)")
                    .run();
            job.sql("UPDATE subject SET name = 'new', mark = 3 WHERE id = 1", "INSERT INTO subject VALUES (3, 'c', 3)")
                    .run();
            job.run();

            assertThat(Readers.shared().sql("SELECT id || name FROM parquet.`" + job.folder() + "` ORDER BY id"))
                    .containsExactly(List.of("1new"), List.of("2b"), List.of("3c"));
        }
    }
}
