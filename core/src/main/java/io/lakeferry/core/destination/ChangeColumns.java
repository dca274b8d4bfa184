package io.lakeferry.core.destination;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.SqlType;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns that follow a load's own in a batch of changes. For each key, at most one row of the batch is not
 * {@link Role#LATER}.
 */
public final class ChangeColumns {
    public enum Role {
        /** Takes the place of the table's row with its key, if there is one. */
        ROW,
        /** Stands for the end of that row, and holds little but the key. */
        DELETE,
        /** Is added, whatever the table has. */
        LATER;

        public long code() {
            return switch (this) {
                case ROW -> 0;
                case DELETE -> 1;
                case LATER -> 2;
            };
        }
    }

    public static final Column ROLE = plain("lakeferry_role", Scalar.SHORT);

    private final Load load;
    private final List<Column> partial;

    public ChangeColumns(Load load) {
        this.load = load;
        this.partial = requireNonNull(load.changes()).partial().stream()
                .map(load::column)
                .toList();
    }

    private static Column plain(String name, ColumnType type) {
        return Column.inDatabase(name, type, SqlColumn.nullable(SqlType.holding(type)));
    }

    /** The columns in which a row may lack a value that the table has. */
    public List<Column> partial() {
        return partial;
    }

    /** Not NULL where the row lacks its value. */
    public Column lacks(Column column) {
        return plain("lakeferry_lacks" + partial.indexOf(column), Scalar.SHORT);
    }

    /** The key under which the table has the values that a row lacks. */
    public List<Column> origin() {
        List<Column> key = partial.isEmpty() ? List.of() : load.key();
        return key.stream()
                .map(column -> new Column(
                        "lakeferry_origin" + key.indexOf(column), column.type(), true, null, null, column.sql()))
                .toList();
    }

    List<Column> all() {
        return Stream.of(List.of(ROLE), partial.stream().map(this::lacks).toList(), origin())
                .flatMap(List::stream)
                .toList();
    }

    public static LakeferryException lackingRow() {
        return ErrorCode.POSITION_INVALID.exception(
                "the log leaves out a large value that an update did not touch, and the destination lacks the row that had it",
                "Reload the table with 'lakeferry reset'.");
    }
}
