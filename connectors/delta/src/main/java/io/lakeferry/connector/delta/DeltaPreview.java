package io.lakeferry.connector.delta;

import io.delta.kernel.Snapshot;
import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.utils.CloseableIterator;
import io.lakeferry.core.destination.Position;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a table with Kernel's own reader. */
final class DeltaPreview {
    private DeltaPreview() {}

    static Optional<Preview> read(Folder folder, int maxRows) throws IOException {
        CurrentTable table = CurrentTable.read(folder);
        if (table.snapshot().isEmpty()) {
            return Optional.empty();
        }
        Snapshot snapshot = table.snapshot().get();
        long rowCount = 0;
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (LiveFile file : table.files()) {
            rowCount += file.storedRows(folder) - file.deletedRows();
            if (rows.size() < maxRows) {
                try (CloseableIterator<FilteredColumnarBatch> batches =
                        table.log().read(snapshot, file)) {
                    while (rows.size() < maxRows && batches.hasNext()) {
                        addRows(batches.next(), rows, maxRows);
                    }
                }
            }
        }
        Position position = table.position()
                .map(file -> new Position(file.job(), file.runId(), file.token(), file.committedAt(), file.bookmark()))
                .orElse(null);
        return Optional.of(new Preview(snapshot.getVersion(), table.definition().columns(), rowCount, position, rows));
    }

    private static void addRows(FilteredColumnarBatch batch, List<List<@Nullable Object>> rows, int maxRows) {
        ColumnarBatch data = batch.getData();
        Optional<ColumnVector> selection = batch.getSelectionVector();
        for (int row = 0; row < data.getSize() && rows.size() < maxRows; row++) {
            if (selection.isEmpty() || selection.get().getBoolean(row)) {
                List<@Nullable Object> values = new ArrayList<>();
                for (int column = 0; column < data.getSchema().length(); column++) {
                    values.add(value(data.getColumnVector(column), row));
                }
                rows.add(values);
            }
        }
    }

    private static @Nullable Object value(ColumnVector vector, int row) {
        if (vector.isNullAt(row)) {
            return null;
        }
        if (vector.getDataType() instanceof ArrayType) {
            ArrayValue array = vector.getArray(row);
            ColumnVector elements = array.getElements();
            List<@Nullable Object> values = new ArrayList<>();
            for (int element = 0; element < array.getSize(); element++) {
                values.add(value(elements, element));
            }
            return values;
        }
        ColumnType type = DeltaSchemas.type(vector.getDataType());
        if (!(type instanceof ColumnType.Scalar scalar)) {
            return type instanceof ColumnType.Decimal ? vector.getDecimal(row) : "<" + type.typeName() + ">";
        }
        return switch (scalar) {
            case BOOLEAN -> vector.getBoolean(row);
            case BYTE -> vector.getByte(row);
            case SHORT -> vector.getShort(row);
            case INTEGER -> vector.getInt(row);
            case LONG -> vector.getLong(row);
            case FLOAT -> vector.getFloat(row);
            case DOUBLE -> vector.getDouble(row);
            case STRING -> vector.getString(row);
            case BINARY -> vector.getBinary(row);
            case DATE -> type.decode(vector.getInt(row));
            case TIMESTAMP, TIMESTAMP_NTZ -> type.decode(vector.getLong(row));
        };
    }
}
