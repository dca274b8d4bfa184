package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.FolderJob;
import io.lakeferry.fixture.Readers;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files and tables that Spark and parquet-java have written. */
class ParquetAndDeltaSourcesIT {
    private FolderJob job;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        job = new FolderJob(directory);
    }

    @Test
    void parquetFilesAreJoinedByTheirColumnsNames() throws IOException {
        Readers.shared()
                .sql(
                        "INSERT OVERWRITE DIRECTORY '" + job.inbox().resolve("region=north%3A1")
                                + "' USING parquet OPTIONS (compression 'gzip')"
                                + " SELECT 1 AS id, 1.50 AS price, array('a', NULL) AS tags, timestamp '2024-01-01 10:00:00' AS at, named_struct('x', 1) AS point");
        MessageType schema = MessageTypeParser.parseMessageType("""
                message m { required int32 ID (INTEGER(32,false)); optional int64 at (TIMESTAMP(NANOS,true));
                            optional int64 big (INTEGER(64,false)); optional int32 price (UNKNOWN); }""");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(
                        new LocalOutputFile(job.inbox().resolve("z.parquet")))
                .withType(schema)
                .build()) {
            writer.write(new SimpleGroup(schema)
                    .append("ID", -1)
                    .append("at", 1_000_001_000L)
                    .append("big", -1L));
        }
        assertThat(job.refusal()).contains("column point: its type, nested, cannot be copied");
        assertThat(job.entry("path: ., columns: {point: {skip: true}, id: {type: short}}")
                        .refusal())
                .startsWith("z.parquet, row 1, column id");

        job.entry("path: ., columns: {point: {skip: true}}").run();

        assertThat(job.columns())
                .isEqualTo(
                        "id long, price decimal(3,2), tags array<string>, at timestamp, big decimal(20,0), region string");
        assertThat(job.rows())
                .containsExactly(
                        "1|1.50|[a, <null>]|2024-01-01T10:00:00Z|<null>|north:1",
                        "4294967295|<null>|<null>|1970-01-01T00:00:01.000001Z|18446744073709551615|<null>");
        assertThat(job.file("z.parquet", "cut short").refusal()).startsWith("z.parquet is not a whole Parquet file");
    }

    @Test
    void aDeltaTableIsReadByVersion() throws IOException {
        Readers spark = Readers.shared();
        String table = Readers.table(job.inbox().resolve("dbo/sales"));
        spark.sql("CREATE TABLE " + table + " USING delta PARTITIONED BY (part)"
                + " TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.columnMapping.mode' = 'name')"
                + " AS SELECT /*+ COALESCE(1) */ id AS `the id`, 'a b' AS part FROM range(1, 3)");
        assertThat(job.entry("from: '*.*', to: copy.*, read: newFiles").run()).isEqualTo(2);
        assertThat(job.stage(() -> {}).splits()).isEmpty();

        spark.sql("INSERT INTO " + table + " VALUES (3, 'a b')");
        spark.sql("OPTIMIZE " + table);
        assertThat(job.run()).as("compaction brings no rows").isEqualTo(1);

        spark.sql("DELETE FROM " + table + " WHERE `the id` = 2");
        assertThat(job.refusal()).contains("has changed or deleted rows");
        assertThat(job.rows()).containsExactly("1|a b", "2|a b", "3|a b");

        job.entry("from: dbo.sales").run();
        assertThat(job.rows()).containsExactly("1|a b", "3|a b");
        assertThat(job.entry("path: dbo/sales").refusal()).contains("is a Delta table");
        assertThat(job.entry("from: dbo.other").refusal()).contains("there is no Delta table");
        assertThat(job.to("{url: inbox}")
                        .entry("from: dbo.sales, to: dbo.sales, write: append")
                        .refusal())
                .contains("its own destination");
    }
}
