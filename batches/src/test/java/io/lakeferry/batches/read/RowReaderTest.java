package io.lakeferry.batches.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.roaringbitmap.RoaringBitmap;

/** Files of parquet-java's own writer, in the layouts that other engines leave in a table. */
class RowReaderTest {
    private static final int ROWS = 9000;
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message other {
              required int32 id;
              optional boolean flag;
              optional double ratio;
              optional binary name (STRING);
              optional fixed_len_byte_array(3) price (DECIMAL(6,2));
              optional int64 at (TIMESTAMP(MILLIS,true));
              optional group tags (LIST) { repeated group list { optional int64 element; } }
            }""");
    private static final List<Column> COLUMNS = Stream.of(
                    "ID long",
                    "flag boolean",
                    "ratio double",
                    "name string",
                    "price decimal(20,3)",
                    "at timestamp",
                    "tags array<long>",
                    "absent date")
            .map(column -> new Column(column.split(" ", -1)[0], ColumnType.parse(column.split(" ", -1)[1]), true))
            .toList();

    private final Random random = new Random(1);
    private final List<List<Object>> written = new ArrayList<>();

    @TempDir
    Path directory;

    private Path write(CompressionCodecName codec, ParquetProperties.WriterVersion version, boolean dictionary)
            throws IOException {
        Path path = directory.resolve("file.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(path))
                .withType(SCHEMA)
                .withCompressionCodec(codec)
                .withWriterVersion(version)
                .withDictionaryEncoding(dictionary)
                .withPageSize(2000)
                .withRowGroupRowCountLimit(5000)
                .build()) {
            for (int id = 0; id < ROWS; id++) {
                writer.write(row(id));
            }
        }
        return path;
    }

    private Group row(int id) {
        Group row = new SimpleGroup(SCHEMA).append("id", id);
        if (id > 1000 && random.nextInt(4) == 0) {
            written.add(Arrays.asList((long) id, null, null, null, null, null, null, null));
            return row;
        }
        int number = random.nextInt(600) - 300;
        row.append("flag", number > 0)
                .append("ratio", number / 7.0)
                .append("name", "é" + number)
                .append("at", number * 1001L)
                .append(
                        "price",
                        Binary.fromConstantByteArray(
                                ByteBuffer.allocate(4).putInt(number).array(), 1, 3));
        Group list = row.addGroup("tags");
        List<Long> tags = new ArrayList<>();
        for (int index = random.nextInt(4); index > 0; index--) {
            Group element = list.addGroup(0);
            tags.add(index == 2 ? null : (long) number);
            if (index != 2) {
                element.add(0, (long) number);
            }
        }
        written.add(Arrays.asList(
                (long) id,
                number > 0,
                number / 7.0,
                "é" + number,
                BigDecimal.valueOf(number * 10L, 3),
                Instant.ofEpochMilli(number * 1001L),
                tags,
                null));
        return row;
    }

    private static List<List<Object>> read(Path path, RoaringBitmap rows) {
        List<List<Object>> read = new ArrayList<>();
        RowReader.read(DataFile.of(path), rows, View.of(COLUMNS), step -> {
            List<List<Object>> columns =
                    IntStream.range(0, COLUMNS.size()).mapToObj(step::values).toList();
            IntStream.range(0, step.count())
                    .forEach(row -> read.add(
                            columns.stream().map(column -> column.get(row)).toList()));
        });
        return read;
    }

    @ParameterizedTest
    @CsvSource({
        "SNAPPY, PARQUET_1_0, true",
        "ZSTD, PARQUET_1_0, false",
        "GZIP, PARQUET_2_0, true",
        "LZ4_RAW, PARQUET_2_0, false",
        "UNCOMPRESSED, PARQUET_2_0, false"
    })
    void anyChoiceOfRowsComesBack(
            CompressionCodecName codec, ParquetProperties.WriterVersion version, boolean dictionary)
            throws IOException {
        Path path = write(codec, version, dictionary);

        for (double share : List.of(1.0, 0.7, 0.001)) {
            int[] chosen = IntStream.range(0, ROWS)
                    .filter(row -> random.nextDouble() < share)
                    .toArray();
            assertThat(read(path, RoaringBitmap.bitmapOf(chosen)))
                    .isNotEmpty()
                    .isEqualTo(IntStream.of(chosen).mapToObj(written::get).toList());
        }
    }

    @Test
    void aDamagedPageIsRefusedAndNotCopiedOn() throws IOException {
        Path path = write(CompressionCodecName.UNCOMPRESSED, ParquetProperties.WriterVersion.PARQUET_1_0, false);
        byte[] bytes = Files.readAllBytes(path);
        bytes[500]++;
        Files.write(path, bytes);

        assertThatThrownBy(() -> read(path, RoaringBitmap.bitmapOfRange(0, ROWS)))
                .hasMessageContaining("file.parquet has a page that fails its checksum");
    }
}
