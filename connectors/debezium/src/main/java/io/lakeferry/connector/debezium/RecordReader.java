package io.lakeferry.connector.debezium;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.job.Job;
import io.lakeferry.core.source.Change;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.type.TableName;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Turns Debezium's records into changes. A vendor says where its transactions end. */
public abstract class RecordReader {
    /** Debezium sends an update of the key as a delete with this header, and then an insert. */
    private static final String NEW_KEY = "__debezium.newkey";

    private static final int MAX_LAYOUTS = 4 * Job.MAX_TABLES;

    private record Layout(TableName table, List<String> columns) {}

    protected final LogListener listener;
    private final IdentityHashMap<Schema, Layout> layouts = new IdentityHashMap<>();
    private byte @Nullable [][] moved;

    protected RecordReader(LogListener listener) {
        this.listener = listener;
    }

    protected TableName table(Struct source) {
        return new TableName(source.getString("schema"), source.getString("table"));
    }

    protected void onChange(TableName table, Change change, Struct envelope) {
        listener.change(table, change);
    }

    /** A heartbeat, or a note of a transaction or a message. */
    protected void onOther(SourceRecord record) {}

    public final void accept(SourceRecord record) {
        if (!(record.value() instanceof Struct envelope) || envelope.schema().field("after") == null) {
            onOther(record);
            return;
        }
        Layout layout = layout(envelope);
        byte[][] before = values(envelope.getStruct("before"), layout);
        byte[][] after = values(envelope.getStruct("after"), layout);
        String operation = envelope.getString("op");
        if (operation.equals("d") && record.headers().lastWithName(NEW_KEY) != null) {
            moved = before;
            return;
        }
        Change change = switch (operation) {
            case "c" ->
                new Change(moved == null ? Change.Kind.INSERT : Change.Kind.UPDATE, layout.columns(), moved, after);
            case "u" -> new Change(Change.Kind.UPDATE, layout.columns(), before, after);
            case "d" -> new Change(Change.Kind.DELETE, layout.columns(), requireNonNull(before), null);
            case "t" -> Change.TRUNCATION;
            default -> throw new IllegalStateException("the log has the operation " + operation);
        };
        moved = null;
        onChange(layout.table(), change, envelope);
    }

    private Layout layout(Struct envelope) {
        if (layouts.size() > MAX_LAYOUTS) {
            layouts.clear();
        }
        return layouts.computeIfAbsent(
                envelope.schema(),
                schema -> new Layout(
                        table(envelope.getStruct("source")),
                        schema.field("after").schema().fields().stream()
                                .map(Field::name)
                                .toList()));
    }

    private static byte @Nullable [][] values(@Nullable Struct row, Layout layout) {
        if (row == null) {
            return null;
        }
        byte[][] values = new byte[layout.columns().size()][];
        // A plain get would put the column's default in the place of NULL.
        Arrays.setAll(
                values, index -> (byte[]) row.getWithoutDefault(layout.columns().get(index)));
        return values;
    }
}
