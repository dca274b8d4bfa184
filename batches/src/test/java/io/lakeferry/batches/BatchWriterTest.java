package io.lakeferry.batches;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeferry.core.destination.BatchOutput;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded random columns, read back by parquet-java's own decoders. */
class BatchWriterTest {
    private static final List<ColumnType> TYPES = List.of(
            Scalar.BOOLEAN,
            Scalar.INTEGER,
            Scalar.LONG,
            Scalar.FLOAT,
            Scalar.DOUBLE,
            Scalar.STRING,
            Scalar.BINARY,
            new ColumnType.Decimal(19, 2),
            new ColumnType.Decimal(38, 0),
            new ColumnType.Array(Scalar.LONG),
            new ColumnType.Array(Scalar.STRING));
    private static final List<Column> COLUMNS = IntStream.range(0, TYPES.size())
            .mapToObj(index -> new Column("c" + index, TYPES.get(index), true))
            .toList();

    private final List<ByteArrayOutputStream> batches = new ArrayList<>();
    private final BatchOutput output = new BatchOutput() {
        private ByteArrayOutputStream current = new ByteArrayOutputStream();

        @Override
        public void write(byte[] bytes, int offset, int length) {
            current.write(bytes, offset, length);
        }

        @Override
        public void endBatch() {
            batches.add(current);
            current = new ByteArrayOutputStream();
        }
    };

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 7", "3, 8", "4, 129", "5, 20000", "6, 20001", "7, 45000", "8, 70000", "9, 70000"})
    void everyValueComesBackWithinItsStatistics(int seed, int rowCount) throws IOException {
        Random random = new Random(seed);
        List<List<Object>> rows = new ArrayList<>();
        int[] variety = new int[TYPES.size()];
        double[] nullShare = new double[TYPES.size()];
        try (BatchWriter writer =
                new BatchWriter(COLUMNS, seed % 2 == 0 ? 1 << 20 : Long.MAX_VALUE, output, count -> {})) {
            for (int row = 0; row < rowCount; row++) {
                List<Object> values = new ArrayList<>();
                for (int column = 0; column < TYPES.size(); column++) {
                    // The character of a column changes in the middle of chunks, which makes dictionaries fall back.
                    if (row % 25_000 == 0) {
                        variety[column] =
                                List.of(1, 2, 300, 5000, Integer.MAX_VALUE).get(random.nextInt(5));
                        nullShare[column] = List.of(0.0, 0.0, 0.3, 0.3, 1.0).get(random.nextInt(5));
                    }
                    values.add(value(TYPES.get(column), random, variety[column], nullShare[column]));
                    write(values.get(column), writer.column(column));
                }
                writer.endRow();
                rows.add(values);
            }
            writer.finish();
        }

        assertThat(readBack()).isEqualTo(rows);
    }

    @Test
    void longValuesEndPagesAndBatchesEarly() throws IOException {
        Random random = new Random(1);
        List<List<Object>> rows = new ArrayList<>();
        try (BatchWriter writer =
                new BatchWriter(List.of(new Column("c", Scalar.BINARY, true)), 4 << 20, output, count -> {})) {
            for (int row = 0; row < 8; row++) {
                byte[] bytes = new byte[3_000_001];
                random.nextBytes(bytes);
                rows.add(List.of(Binary.fromConstantByteArray(bytes)));
                writer.column(0).writeBytes(bytes, 0, bytes.length);
                writer.endRow();
            }
            writer.finish();
        }

        assertThat(batches).hasSize(3);
        assertThat(readBack().equals(rows)).isTrue();
    }

    @Test
    void noRowsMakeNoBatchAndNullNeedsANullableColumn() {
        try (BatchWriter writer =
                new BatchWriter(List.of(new Column("c", Scalar.LONG, false)), 1, output, count -> {})) {
            assertThatThrownBy(() -> writer.column(0).writeNull()).isInstanceOf(ValueException.class);
            writer.finish();
        }
        assertThat(batches).isEmpty();
    }

    private static Object value(ColumnType type, Random random, int variety, double nullShare) {
        if (random.nextDouble() < nullShare) {
            return null;
        }
        if (type instanceof ColumnType.Array array) {
            return Stream.generate(() -> value(array.element(), random, variety, 0.2))
                    .limit(random.nextInt(4))
                    .toList();
        }
        SplittableRandom chosen = new SplittableRandom(random.nextInt(variety));
        if (type instanceof ColumnType.Decimal decimal) {
            BigInteger magnitude =
                    new BigInteger(chosen.nextInt(decimal.precision() * 3), new Random(chosen.nextLong()));
            return chosen.nextBoolean() ? magnitude : magnitude.negate();
        }
        return switch ((Scalar) type) {
            case BOOLEAN -> chosen.nextBoolean();
            case BYTE, SHORT, INTEGER, DATE -> chosen.nextInt();
            case LONG, TIMESTAMP, TIMESTAMP_NTZ -> chosen.nextLong();
            case FLOAT -> (float) chosen.nextGaussian();
            case DOUBLE -> chosen.nextInt(5000) == 0 ? Double.NaN : chosen.nextGaussian();
            // Small alphabets give common prefixes, and values that differ only in trailing zero bytes.
            case STRING ->
                Binary.fromString(chosen.ints(chosen.nextInt(40), 0, 3)
                        .mapToObj(List.of("a", "é", "😀")::get)
                        .collect(joining()));
            case BINARY ->
                Binary.fromConstantByteArray(HexFormat.of()
                        .parseHex(chosen.ints(chosen.nextInt(12), 0, 2)
                                .mapToObj(List.of("00", "ff")::get)
                                .collect(joining())));
        };
    }

    private static void write(Object value, ColumnSink sink) {
        if (value == null) {
            sink.writeNull();
        } else if (value instanceof List<?> elements) {
            sink.beginArray(elements.size());
            elements.forEach(element -> write(element, sink));
        } else if (value instanceof Binary bytes) {
            sink.writeBytes(bytes.getBytes(), 0, bytes.length());
        } else if (value instanceof BigInteger wide && wide.bitLength() > 40) {
            sink.writeUnscaled(wide);
        } else if (value instanceof Float number) {
            sink.writeFloat(number);
        } else if (value instanceof Double number) {
            sink.writeDouble(number);
        } else {
            sink.writeLong(value instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) value).longValue());
        }
    }

    private List<List<Object>> readBack() throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        for (ByteArrayOutputStream batch : batches) {
            Path file = Files.write(directory.resolve("batch"), batch.toByteArray());
            try (ParquetFileReader reader = ParquetFileReader.open(
                    new LocalInputFile(file),
                    ParquetReadOptions.builder().usePageChecksumVerification().build())) {
                MessageType schema = reader.getFileMetaData().getSchema();
                for (BlockMetaData block : reader.getRowGroups()) {
                    RecordReader<Group> records = new ColumnIOFactory()
                            .getColumnIO(schema)
                            .getRecordReader(reader.readNextRowGroup(), new GroupRecordConverter(schema));
                    List<List<Object>> group = Stream.generate(records::read)
                            .limit(block.getRowCount())
                            .map(record -> IntStream.range(0, schema.getFieldCount())
                                    .mapToObj(field -> field(record, field))
                                    .toList())
                            .toList();
                    IntStream.range(0, schema.getFieldCount())
                            .filter(column -> schema.getType(column).isPrimitive())
                            .forEach(column -> checkStatistics(
                                    block.getColumns().get(column).getStatistics(),
                                    group.stream().map(row -> row.get(column)).toList()));
                    rows.addAll(group);
                }
            }
        }
        return rows;
    }

    private static Object field(Group record, int field) {
        if (record.getFieldRepetitionCount(field) == 0) {
            return null;
        }
        if (!record.getType().getType(field).isPrimitive()) {
            Group list = record.getGroup(field, 0);
            return IntStream.range(0, list.getFieldRepetitionCount(0))
                    .mapToObj(element -> field(list.getGroup(0, element), 0))
                    .toList();
        }
        return switch (record.getType().getType(field).asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> record.getBoolean(field, 0);
            case INT32 -> record.getInteger(field, 0);
            case INT64 -> record.getLong(field, 0);
            case FLOAT -> record.getFloat(field, 0);
            case DOUBLE -> record.getDouble(field, 0);
            case BINARY, INT96 -> record.getBinary(field, 0).copy();
            case FIXED_LEN_BYTE_ARRAY ->
                new BigInteger(record.getBinary(field, 0).getBytes());
        };
    }

    @SuppressWarnings("unchecked")
    private static <T extends Comparable<T>> void checkStatistics(Statistics<T> statistics, List<Object> values) {
        if (values.contains(Double.NaN)) {
            assertThat(statistics.hasNonNullValue()).isFalse();
            return;
        }
        assertThat(statistics.getNumNulls()).isEqualTo(Collections.frequency(values, null));
        assertThat(values.stream().filter(Objects::nonNull).map(value -> (T)
                        (value instanceof BigInteger wide ? Binary.fromConstantByteArray(wide.toByteArray()) : value)))
                .allMatch(
                        value -> statistics.compareMinToValue(value) <= 0 && statistics.compareMaxToValue(value) >= 0);
    }
}
