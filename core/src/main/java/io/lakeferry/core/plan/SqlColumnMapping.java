package io.lakeferry.core.plan;

import io.lakeferry.core.Json;
import io.lakeferry.core.destination.SqlLoad;
import io.lakeferry.core.destination.SqlTable;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Fits columns to a table in a database. A column that is there stays as its owner declared it, until the source's
 * type changes: then it is widened, if that loses nothing.
 */
final class SqlColumnMapping {
    private final SqlTable table;
    private final boolean exists;
    private final Consumer<String> changes;
    private final Map<String, String> origins;
    private final List<Column> altered = new ArrayList<>();
    private final List<String> collatedAsSource = new ArrayList<>();

    SqlColumnMapping(SqlTable table, boolean exists, Consumer<String> changes) {
        this.table = table;
        this.exists = exists;
        this.changes = changes;
        this.origins = new TreeMap<>(table.origins());
    }

    /** How the source declares a column, as far as that holds after the job's cast. */
    static SqlColumn origin(SourceColumn from, @Nullable ColumnType cast) {
        return cast == null ? from.declared() : from.declared().withType(SqlType.holding(cast));
    }

    Column fit(String name, ColumnType type, SqlColumn origin, @Nullable Column present) {
        table.traits().requireUsableName(name);
        Column wanted = SqlTypes.wanted(name, type, origin, table.traits());
        String digest = Json.digest(List.of(type, origin.type(), origin.notNull()));
        String before = origins.put(wanted.foldedName(), digest);
        Column column = present == null
                ? (exists ? wanted.withSql(SqlColumn.nullable(wanted.sqlType())) : wanted)
                : follow(present, wanted, before != null && !before.equals(digest));
        if (column.sqlType().collation() != null
                && origin.type().isOf(table.traits().vendor())
                && column.sqlType().collation().equals(origin.type().collation())) {
            collatedAsSource.add(column.name());
        }
        return column;
    }

    private Column follow(Column present, Column wanted, boolean sourceChanged) {
        Column column = present;
        boolean follows = sourceChanged && present.declared().filling() != SqlColumn.Filling.COMPUTED;
        if (follows && SqlTypes.widens(present, wanted)) {
            changes.accept(
                    "column " + present.name() + " widens from " + present.shownType() + " to " + wanted.shownType());
            column = Column.inDatabase(
                    present.name(), wanted.valueMeaning(), present.declared().withType(wanted.sqlType()));
        } else if (!SqlTypes.canTake(present, wanted)) {
            throw ErrorCode.SCHEMA_MISMATCH
                    .problem(
                            "the source gives " + wanted.shownType() + ", but the destination has "
                                    + present.shownType(),
                            "Cast it with 'type' under 'columns', or alter or drop the destination table.")
                    .at("column " + present.name())
                    .exception();
        }
        if (follows && !wanted.declared().notNull() && present.declared().keyPosition() == 0) {
            column = column.withSql(column.declared().withNotNull(false));
        }
        if (!column.equals(present)) {
            altered.add(column);
        }
        return column;
    }

    /** Whether rows can be written without this column of the table. One that used to be copied becomes nullable. */
    boolean leaveOut(Column missing) {
        SqlColumn declared = missing.declared();
        if (declared.notNull() && declared.keyPosition() == 0 && wasCopied(missing)) {
            altered.add(missing.withSql(declared.withNotNull(false)));
            return true;
        }
        return !declared.notNull() || (declared.filling() != SqlColumn.Filling.NONE && !wasCopied(missing));
    }

    boolean wasCopied(Column column) {
        return table.origins().containsKey(column.foldedName())
                && column.declared().filling() != SqlColumn.Filling.COMPUTED;
    }

    SqlLoad toLoad() {
        return new SqlLoad(table.traits(), origins, altered, collatedAsSource);
    }
}
