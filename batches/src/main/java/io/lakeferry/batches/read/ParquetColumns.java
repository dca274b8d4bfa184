package io.lakeferry.batches.read;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** The columns of a Parquet file that belongs to no table. */
public final class ParquetColumns {
    /**
     * @param type null for a column that a writer knew to hold nothing but NULL
     * @param nanoseconds whether it is a timestamp that {@link RowReader} can read only as a long
     */
    public record Field(String name, @Nullable ColumnType type, boolean nanoseconds) {}

    private static final ParquetReadOptions OPTIONS =
            ParquetReadOptions.builder(new PlainParquetConfiguration()).build();
    private static final ColumnType UNSIGNED_LONG = new ColumnType.Decimal(20, 0);

    private ParquetColumns() {}

    public static List<Field> of(DataFile file) throws IOException {
        try (SeekableByteChannel channel = file.open()) {
            ChannelInput input = new ChannelInput(channel);
            return ParquetFileReader.readFooter(input, OPTIONS, input.newStream())
                    .getFileMetaData()
                    .getSchema()
                    .getFields()
                    .stream()
                    .map(field -> new Field(
                            field.getName(),
                            field.getLogicalTypeAnnotation()
                                            instanceof LogicalTypeAnnotation.UnknownLogicalTypeAnnotation
                                    ? null
                                    : type(field),
                            inNanoseconds(field)))
                    .toList();
        } catch (RuntimeException e) {
            throw ParquetFooter.unreadable(file, "is not a whole Parquet file");
        }
    }

    private static boolean inNanoseconds(Type field) {
        return field.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time
                && time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS;
    }

    private static ColumnType type(Type field) {
        if (field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED)) {
            return scalar(field.asPrimitiveType());
        }
        if (field.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation
                && field.asGroupType().getType(0) instanceof GroupType entry
                && entry.getFieldCount() == 1
                && entry.getName().matches("list|bag")
                && !inNanoseconds(entry.getType(0))) {
            ColumnType element = type(entry.getType(0));
            if (element instanceof Scalar || element instanceof ColumnType.Decimal) {
                return new ColumnType.Array(element);
            }
        }
        return new ColumnType.Foreign("nested");
    }

    private static ColumnType scalar(PrimitiveType stored) {
        LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
        if (meaning == null) {
            return switch (stored.getPrimitiveTypeName()) {
                case BOOLEAN -> Scalar.BOOLEAN;
                case INT32 -> Scalar.INTEGER;
                case INT64 -> Scalar.LONG;
                case INT96 -> Scalar.TIMESTAMP;
                case FLOAT -> Scalar.FLOAT;
                case DOUBLE -> Scalar.DOUBLE;
                case BINARY, FIXED_LEN_BYTE_ARRAY -> Scalar.BINARY;
            };
        }
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            return ColumnType.parse("decimal(" + decimal.getPrecision() + "," + decimal.getScale() + ")");
        }
        if (meaning instanceof TimestampLogicalTypeAnnotation time) {
            return time.isAdjustedToUTC() ? Scalar.TIMESTAMP : Scalar.TIMESTAMP_NTZ;
        }
        if (meaning instanceof IntLogicalTypeAnnotation integer) {
            return switch (integer.getBitWidth() * (integer.isSigned() ? 1 : 2)) {
                case Byte.SIZE -> Scalar.BYTE;
                case Short.SIZE -> Scalar.SHORT;
                case Integer.SIZE -> Scalar.INTEGER;
                case Long.SIZE -> Scalar.LONG;
                default -> UNSIGNED_LONG;
            };
        }
        return switch (meaning.toString()) {
            case "STRING", "ENUM", "JSON" -> Scalar.STRING;
            case "UUID", "BSON" -> Scalar.BINARY;
            case "DATE" -> Scalar.DATE;
            default -> new ColumnType.Foreign(Column.fold(meaning.toString()).replaceFirst("\\(.*", ""));
        };
    }
}
