package io.lakeferry.connector.delta;

import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.StructField;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts between Lakeferry's columns and Kernel's. */
final class DeltaSchemas {
    /** What a column name cannot hold without column mapping. */
    static final String FORBIDDEN_CHARACTERS = " ,;{}()\n\t=";

    /** Spark keeps a length limit here and enforces it, on a column that is a plain string to Kernel. */
    private static final String LIMITED_STRING = "__CHAR_VARCHAR_TYPE_STRING";

    private static final Pattern VARCHAR = Pattern.compile("varchar\\((\\d{1,9})\\)");
    private static final String ID = "delta.columnMapping.id";
    private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";

    private DeltaSchemas() {}

    /** @param mapped whether the table has column mapping */
    static Column column(StructField field, boolean mapped) {
        FieldMetadata metadata = field.getMetadata();
        Column.Stored stored =
                mapped ? new Column.Stored(metadata.getLong(ID).intValue(), metadata.getString(PHYSICAL_NAME)) : null;
        if (!metadata.contains(LIMITED_STRING)) {
            return new Column(field.getName(), type(field.getDataType()), field.isNullable(), null, stored, null);
        }
        Matcher varchar = VARCHAR.matcher(metadata.getString(LIMITED_STRING));
        return varchar.matches()
                ? new Column(
                        field.getName(),
                        Scalar.STRING,
                        field.isNullable(),
                        Integer.valueOf(varchar.group(1)),
                        stored,
                        null)
                : new Column(
                        field.getName(),
                        new ColumnType.Foreign(metadata.getString(LIMITED_STRING)),
                        field.isNullable(),
                        null,
                        stored,
                        null);
    }

    static StructField field(Column column) {
        return storedAs(new StructField(column.name(), dataType(column.type()), true), column.stored());
    }

    static StructField storedAs(StructField field, Column.@Nullable Stored stored) {
        return stored == null
                ? field
                : field.withNewMetadata(FieldMetadata.builder()
                        .fromMetadata(field.getMetadata())
                        .putLong(ID, stored.id())
                        .putString(PHYSICAL_NAME, stored.name())
                        .build());
    }

    static ColumnType type(DataType type) {
        if (type instanceof DecimalType decimal) {
            return new ColumnType.Decimal(decimal.getPrecision(), decimal.getScale());
        }
        if (type instanceof ArrayType array && array.containsNull()) {
            ColumnType element = type(array.getElementType());
            if (element instanceof Scalar || element instanceof ColumnType.Decimal) {
                return new ColumnType.Array(element);
            }
        }
        for (Scalar scalar : Scalar.values()) {
            if (dataType(scalar).equals(type)) {
                return scalar;
            }
        }
        return new ColumnType.Foreign(
                type instanceof ArrayType array
                        ? "array of " + (array.containsNull() ? "" : "non-null ") + array.getElementType()
                        : type.toString());
    }

    static DataType dataType(ColumnType type) {
        if (type instanceof ColumnType.Decimal decimal) {
            return new DecimalType(decimal.precision(), decimal.scale());
        }
        if (type instanceof ColumnType.Array array) {
            return new ArrayType(dataType(array.element()), true);
        }
        return BasePrimitiveType.createPrimitive(type.typeName());
    }
}
