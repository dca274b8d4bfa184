package io.lakeferry.batches.read;

import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.Casts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * A column as one file holds it, which after a widening is in a narrower type than the table's.
 *
 * @param elementLevel for an array, the definition level from which an entry is an element; else 0
 */
record StoredColumn(int leaf, ColumnDescriptor descriptor, ColumnType type, Form form, int elementLevel) {
    enum Form {
        NUMBER,
        MILLISECONDS,
        INT96,
        UNSIGNED_INT,
        UNSIGNED_LONG,
        FLOAT,
        DOUBLE,
        BYTES,
        DECIMAL_BYTES
    }

    private record Kind(ColumnType type, Form form) {}

    /** Empty if its values cannot be read as the wanted type. */
    static Optional<StoredColumn> of(MessageType schema, int leaf, ColumnType wanted) {
        String[] path = schema.getPaths().get(leaf);
        ColumnDescriptor descriptor = schema.getColumnDescription(path);
        boolean isArray = wanted instanceof ColumnType.Array;
        Kind kind = kind(descriptor.getPrimitiveType(), wanted.valueType());
        if (kind == null
                || descriptor.getMaxRepetitionLevel() != (isArray ? 1 : 0)
                || (!isArray && path.length > 1)
                || !Casts.exists(kind.type(), wanted.valueType())) {
            return Optional.empty();
        }
        int elementLevel = isArray ? schema.getMaxDefinitionLevel(Arrays.copyOf(path, Math.min(2, path.length))) : 0;
        return Optional.of(new StoredColumn(
                leaf,
                descriptor,
                isArray ? new ColumnType.Array(kind.type()) : kind.type(),
                kind.form(),
                elementLevel));
    }

    private static @Nullable Kind kind(PrimitiveType stored, ColumnType wanted) {
        LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            return new Kind(
                    new ColumnType.Decimal(decimal.getPrecision(), decimal.getScale()),
                    stored.getPrimitiveTypeName().javaType == Binary.class ? Form.DECIMAL_BYTES : Form.NUMBER);
        }
        if (meaning instanceof TimestampLogicalTypeAnnotation time) {
            return switch (time.getUnit()) {
                case MILLIS -> new Kind(Scalar.TIMESTAMP, Form.MILLISECONDS);
                case MICROS -> new Kind(Scalar.TIMESTAMP, Form.NUMBER);
                case NANOS -> wanted == Scalar.LONG ? new Kind(wanted, Form.NUMBER) : null;
            };
        }
        if (meaning instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
            return integer.getBitWidth() == Long.SIZE
                    ? new Kind(new ColumnType.Decimal(20, 0), Form.UNSIGNED_LONG)
                    : new Kind(Scalar.LONG, Form.UNSIGNED_INT);
        }
        return switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> new Kind(Scalar.BOOLEAN, Form.NUMBER);
            case INT32 ->
                new Kind(
                        meaning instanceof DateLogicalTypeAnnotation
                                ? Scalar.DATE
                                : wanted == Scalar.BYTE || wanted == Scalar.SHORT ? wanted : Scalar.INTEGER,
                        Form.NUMBER);
            case INT64 -> new Kind(Scalar.LONG, Form.NUMBER);
            case INT96 -> new Kind(Scalar.TIMESTAMP, Form.INT96);
            case FLOAT -> new Kind(Scalar.FLOAT, Form.FLOAT);
            case DOUBLE -> new Kind(Scalar.DOUBLE, Form.DOUBLE);
            case BINARY, FIXED_LEN_BYTE_ARRAY -> new Kind(wanted == Scalar.STRING ? wanted : Scalar.BINARY, Form.BYTES);
        };
    }

    /** The value of a bound in the file's statistics, if it can be relied on. */
    @Nullable
    Object bound(Object stored) {
        return switch (form) {
            case NUMBER -> stored instanceof Number number ? type.decode(number.longValue()) : stored;
            case FLOAT, DOUBLE -> stored;
            case DECIMAL_BYTES ->
                new BigDecimal(new BigInteger(((Binary) stored).getBytes()), ((ColumnType.Decimal) type).scale());
            // A writer may have cut long text in the middle of a character.
            case BYTES -> {
                String text = ((Binary) stored).toStringUsingUTF8();
                yield type == Scalar.STRING && Binary.fromString(text).equals(stored) ? text : null;
            }
            case MILLISECONDS, INT96, UNSIGNED_INT, UNSIGNED_LONG -> null;
        };
    }
}
