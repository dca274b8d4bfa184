package io.lakeferry.connector.delta;

import static java.util.stream.Collectors.toMap;

import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Converts between Lakeferry's columns and Kernel's. */
final class DeltaSchemas {
    /** What a column name cannot hold without column mapping. */
    static final String FORBIDDEN_CHARACTERS = " ,;{}()\n\t=";

    /** Spark keeps a length limit here and enforces it, on a column that is a plain string to Kernel. */
    private static final String LIMITED_STRING = "__CHAR_VARCHAR_TYPE_STRING";

    private DeltaSchemas() {}

    static List<Column> columns(StructType schema) {
        return schema.fields().stream().map(DeltaSchemas::column).toList();
    }

    private static Column column(StructField field) {
        ColumnType type = field.getMetadata().contains(LIMITED_STRING)
                ? new ColumnType.Foreign(field.getMetadata().getString(LIMITED_STRING))
                : type(field.getDataType());
        return new Column(field.getName(), type, field.isNullable());
    }

    static ColumnType type(DataType type) {
        if (type instanceof DecimalType decimal) {
            return new ColumnType.Decimal(decimal.getPrecision(), decimal.getScale());
        }
        if (type instanceof ArrayType array && array.containsNull()) {
            return new ColumnType.Array(type(array.getElementType()));
        }
        for (Scalar scalar : Scalar.values()) {
            if (dataType(scalar).equals(type)) {
                return scalar;
            }
        }
        return new ColumnType.Foreign(
                type instanceof ArrayType array ? "array of non-null " + array.getElementType() : type.toString());
    }

    private static DataType dataType(ColumnType type) {
        if (type instanceof ColumnType.Decimal decimal) {
            return new DecimalType(decimal.precision(), decimal.scale());
        }
        if (type instanceof ColumnType.Array array) {
            return new ArrayType(dataType(array.element()), true);
        }
        return BasePrimitiveType.createPrimitive(type.typeName());
    }

    /** The table's schema once the load is in. Columns that stay keep their comments. */
    static StructType after(Load load, StructType before) {
        Map<String, StructField> existing =
                before.fields().stream().collect(toMap(field -> column(field).foldedName(), field -> field));
        boolean appends = load.settings().write() == WriteMode.APPEND;
        List<StructField> fields = new ArrayList<>(appends ? before.fields() : List.of());
        for (Column column : load.columns()) {
            StructField present = existing.get(column.foldedName());
            boolean same = present != null && column(present).equals(column);
            if (!appends || present == null) {
                fields.add(same ? present : new StructField(column.name(), dataType(column.type()), true));
            } else if (!same) {
                throw ErrorCode.COMMIT_CONFLICT.exception(
                        "another writer changed the column " + column.name() + " during the run", "Run the job again.");
            }
        }
        return new StructType(fields);
    }
}
