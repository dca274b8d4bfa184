package io.lakeferry.batches;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import java.math.BigInteger;
import java.util.List;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** The Parquet layout of each column type, as Spark writes it. Every field is optional. */
final class ParquetSchema {
    private static final int MAX_INT_DIGITS = 9;
    private static final int MAX_LONG_DIGITS = 18;

    private ParquetSchema() {}

    static MessageType of(List<Column> columns) {
        return new MessageType(
                "table", columns.stream().map(ParquetSchema::field).toList());
    }

    private static Type field(Column column) {
        Type field = field(column.storedName(), column.type());
        return column.stored() == null ? field : field.withId(column.stored().id());
    }

    private static Type field(String name, ColumnType type) {
        if (type instanceof ColumnType.Array array) {
            return Types.optionalList()
                    .element(field("element", array.element()))
                    .named(name);
        }
        if (type instanceof ColumnType.Decimal decimal) {
            return storageOf(decimal)
                    .as(LogicalTypeAnnotation.decimalType(decimal.scale(), decimal.precision()))
                    .named(name);
        }
        // Floats default to an order that is new in Parquet, and that older readers reject.
        return storageOf((ColumnType.Scalar) type)
                .columnOrder(ColumnOrder.typeDefined())
                .named(name);
    }

    private static Types.PrimitiveBuilder<PrimitiveType> storageOf(ColumnType.Decimal decimal) {
        if (decimal.precision() > MAX_LONG_DIGITS) {
            int bytes = BigInteger.TEN.pow(decimal.precision()).bitLength() / Byte.SIZE + 1;
            return Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY).length(bytes);
        }
        return Types.optional(decimal.precision() > MAX_INT_DIGITS ? PrimitiveTypeName.INT64 : PrimitiveTypeName.INT32);
    }

    private static Types.PrimitiveBuilder<PrimitiveType> storageOf(ColumnType.Scalar scalar) {
        return switch (scalar) {
            case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
            case BYTE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.intType(Byte.SIZE, true));
            case SHORT -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.intType(Short.SIZE, true));
            case INTEGER -> Types.optional(PrimitiveTypeName.INT32);
            case LONG -> Types.optional(PrimitiveTypeName.INT64);
            case FLOAT -> Types.optional(PrimitiveTypeName.FLOAT);
            case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE);
            case STRING -> Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
            case BINARY -> Types.optional(PrimitiveTypeName.BINARY);
            case DATE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
            case TIMESTAMP, TIMESTAMP_NTZ ->
                Types.optional(PrimitiveTypeName.INT64)
                        .as(LogicalTypeAnnotation.timestampType(
                                scalar == ColumnType.Scalar.TIMESTAMP, LogicalTypeAnnotation.TimeUnit.MICROS));
        };
    }
}
