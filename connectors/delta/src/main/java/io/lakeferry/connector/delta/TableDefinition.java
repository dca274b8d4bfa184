package io.lakeferry.connector.delta;

import static java.util.Objects.requireNonNullElse;

import io.delta.kernel.Snapshot;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TypeChange;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.StorageSettings;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.Casts;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's columns, partitioning and properties. */
record TableDefinition(StructType schema, List<String> partitionBy, Map<String, String> properties) {

    private static final String MAPPING_MODE = "delta.columnMapping.mode";
    private static final String LAST_COLUMN_ID = "delta.columnMapping.maxColumnId";
    private static final String DELETION_VECTORS = "delta.enableDeletionVectors";
    private static final String TYPE_WIDENING = "delta.enableTypeWidening";
    private static final String ROW_TRACKING = "delta.enableRowTracking";
    private static final int INTEGER_DIGITS = 10;
    private static final int LONG_DIGITS = 20;

    /** @param rewritesAll whether a column widens in a way that readers cannot apply to the old files */
    record After(TableDefinition definition, boolean rewritesAll) {}

    /** Of a table that is yet to be made. */
    static TableDefinition blank(Map<String, String> properties) {
        return new TableDefinition(new StructType(), List.of(), properties);
    }

    static TableDefinition of(Snapshot snapshot) {
        return new TableDefinition(
                snapshot.getSchema(), snapshot.getPartitionColumnNames(), snapshot.getTableProperties());
    }

    List<Column> columns() {
        boolean mapped = lastColumnId() != null;
        return schema.fields().stream()
                .map(field -> DeltaSchemas.column(field, mapped))
                .toList();
    }

    List<Column> partitionColumns() {
        List<Column> columns = partitionBy.isEmpty() ? List.of() : columns();
        return partitionBy.stream()
                .map(name -> Column.find(columns, name).orElseThrow())
                .toList();
    }

    /** Null without column mapping. */
    @Nullable
    Integer lastColumnId() {
        return properties.getOrDefault(MAPPING_MODE, "none").equalsIgnoreCase("none")
                ? null
                : Integer.valueOf(properties.getOrDefault(LAST_COLUMN_ID, "0"));
    }

    boolean mapsColumnsById() {
        return "id".equalsIgnoreCase(properties.get(MAPPING_MODE));
    }

    boolean writesDeletionVectors() {
        return isOn(DELETION_VECTORS);
    }

    private boolean isOn(String property) {
        return Boolean.parseBoolean(properties.get(property));
    }

    /** Refuses what Kernel would let pass, or would refuse only after all the work. */
    void requireWritable(TableSettings settings) {
        Stream.of("delta.enableIcebergCompatV1", "delta.enableIcebergCompatV2", "delta.enableIcebergCompatV3")
                .filter(this::isOn)
                .findFirst()
                .ifPresent(property -> {
                    throw unsupported("has " + property);
                });
        if (settings.write().isKeyed()) {
            Stream.of("delta.appendOnly", "delta.enableChangeDataFeed", ROW_TRACKING)
                    .filter(this::isOn)
                    .findFirst()
                    .ifPresent(property -> {
                        throw unsupported(
                                "has " + property + ", which 'write: " + settings.write() + "' cannot honour");
                    });
        }
    }

    private static LakeferryException unsupported(String what) {
        return ErrorCode.TABLE_UNSUPPORTED.exception(
                "the destination table " + what, "Change the table, or choose another 'to'.");
    }

    /** Why Lakeferry cannot move the table's rows from one file to another, if it cannot. */
    Optional<LakeferryException> obstacleToRewriting() {
        return isOn(ROW_TRACKING)
                ? Optional.of(unsupported("has " + ROW_TRACKING + ", so its files cannot be rewritten"))
                : columns().stream()
                        .filter(column -> column.type() instanceof ColumnType.Foreign)
                        .findFirst()
                        .map(column -> unsupported("has the column " + column.name() + " of the type "
                                + column.type().typeName() + ", which Lakeferry cannot rewrite"));
    }

    boolean allowsCompaction() {
        return !"false".equalsIgnoreCase(properties.get("delta.autoOptimize.autoCompact"))
                && obstacleToRewriting().isEmpty();
    }

    /** Turns on the features that a job asks for. */
    TableDefinition with(StorageSettings storage) {
        Map<String, String> changed = new HashMap<>(properties);
        if (storage.deletionVectors()) {
            changed.put(DELETION_VECTORS, "true");
        }
        if (storage.typeWidening()) {
            changed.put(TYPE_WIDENING, "true");
        }
        if (!storage.columnMapping() || lastColumnId() != null) {
            return new TableDefinition(schema, partitionBy, changed);
        }
        // Fields within a column would need ids too.
        obstacleToRewriting().ifPresent(obstacle -> {
            throw obstacle;
        });
        changed.put(MAPPING_MODE, "name");
        changed.put(LAST_COLUMN_ID, Integer.toString(schema.length()));
        return new TableDefinition(
                new StructType(IntStream.range(0, schema.length())
                        .mapToObj(index -> DeltaSchemas.storedAs(
                                schema.at(index),
                                new Column.Stored(index + 1, schema.at(index).getName())))
                        .toList()),
                partitionBy,
                changed);
    }

    /** The table once the load is in. Columns that stay keep their comments. */
    After after(Load load) {
        Map<String, StructField> existing = new LinkedHashMap<>();
        schema.fields().forEach(field -> existing.put(Column.fold(field.getName()), field));
        Map<String, StructField> fields = new LinkedHashMap<>(load.replaces() ? Map.of() : existing);
        Integer lastId = lastColumnId();
        int newLastId = requireNonNullElse(lastId, 0);
        boolean rewritesAll = false;
        for (Column column : load.columns()) {
            StructField field = existing.get(column.foldedName());
            Column present = field == null ? null : DeltaSchemas.column(field, lastId != null);
            Column.Stored stored = column.stored();
            requireUndisturbed(
                    (stored == null) == (lastId == null)
                            && (stored == null
                                    || stored.id() > requireNonNullElse(lastId, 0)
                                    || (present != null && stored.equals(present.stored()))),
                    column.name());
            newLastId = Math.max(newLastId, stored == null ? 0 : stored.id());
            if (field == null || present == null || (load.replaces() && !present.equals(column))) {
                field = DeltaSchemas.field(column);
            } else if (!present.equals(column)) {
                requireUndisturbed(
                        present.withType(column.type()).equals(column) && Casts.widens(present.type(), column.type()),
                        column.name());
                boolean inPlace = widensInPlace(present, column.type());
                field = widened(field, column.type(), inPlace);
                rewritesAll |= !inPlace;
            }
            fields.put(column.foldedName(), field);
        }
        requireUndisturbed(
                load.replaces() || partitionBy.equals(load.partitionBy()) || schema.length() == 0, "partitions");
        Map<String, String> changed = new HashMap<>(properties);
        if (lastId != null) {
            changed.put(LAST_COLUMN_ID, Integer.toString(newLastId));
        }
        return new After(
                new TableDefinition(new StructType(List.copyOf(fields.values())), load.partitionBy(), changed),
                rewritesAll);
    }

    private static void requireUndisturbed(boolean holds, String what) {
        if (!holds) {
            throw ErrorCode.COMMIT_CONFLICT.exception(
                    "another writer changed the table's schema (" + what + ") during the run", "Run the job again.");
        }
    }

    /** Delta's type widening knows fewer changes than are lossless. */
    private boolean widensInPlace(Column column, ColumnType to) {
        ColumnType from = column.type();
        boolean known = (from instanceof Scalar && to instanceof ColumnType.Decimal decimal)
                ? decimal.precision() - decimal.scale() >= (from == Scalar.LONG ? LONG_DIGITS : INTEGER_DIGITS)
                : (from.getClass() == to.getClass() && !(to instanceof ColumnType.Array) && to != Scalar.TIMESTAMP);
        return known && isOn(TYPE_WIDENING) && !partitionBy.contains(column.name());
    }

    private static StructField widened(StructField field, ColumnType type, boolean inPlace) {
        DataType wider = DeltaSchemas.dataType(type);
        List<TypeChange> changes = inPlace
                ? Stream.concat(field.getTypeChanges().stream(), Stream.of(new TypeChange(field.getDataType(), wider)))
                        .toList()
                : List.of();
        return field.withDataType(wider).withTypeChanges(changes);
    }
}
