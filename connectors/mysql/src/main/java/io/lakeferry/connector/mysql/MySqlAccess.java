package io.lakeferry.connector.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.RowAccess;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.ColumnType.Scalar;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class MySqlAccess implements RowAccess {
    private static final String CATALOGUE = """
            SELECT table_schema, table_name,
                table_type = 'SEQUENCE' OR table_schema IN ('information_schema', 'performance_schema', 'mysql', 'sys')
            FROM information_schema.tables ORDER BY 1, 2""";

    private static final String ESTIMATE =
            "SELECT table_rows FROM information_schema.tables WHERE table_schema = coalesce(nullif(?, ''), database()) AND table_name = ?";

    private final boolean zeroDateIsNull;

    /** The option has the name that it has in Connector/J. */
    MySqlAccess(Endpoint endpoint) {
        this.zeroDateIsNull = Pattern.compile("(?i)[?&]zeroDateTimeBehavior=convert_?to_?null(&|$)")
                .matcher(endpoint.url())
                .find();
    }

    @Override
    public Catalogue catalogue(Connection connection) throws SQLException {
        return Statements.catalogue(
                connection,
                CATALOGUE,
                Statements.text(connection, "SELECT database()").stream().toList());
    }

    @Override
    public List<SourceColumn> describe(Connection connection, Relation relation) throws SQLException {
        return MySqlColumns.of(connection, relation, zeroDateIsNull);
    }

    /** InnoDB stores rows in the order of the primary key. */
    @Override
    public Layout layout(Connection connection, Relation relation) throws SQLException {
        if (!(relation instanceof Relation.Table table)) {
            return Layout.UNKNOWN;
        }
        return new Layout(
                MySqlColumns.primaryKey(connection, table.name()),
                true,
                Statements.text(
                                connection,
                                ESTIMATE,
                                requireNonNullElse(table.name().schema(), ""),
                                table.name().name())
                        .map(Long::valueOf)
                        .orElse(null));
    }

    @Override
    public Scan scan(Connection connection, TableRead read, @Nullable String condition, @Nullable String watermark) {
        return new Scan(
                MySqlDialect.SQL.select(
                        read.columns().stream().map(MySqlAccess::selected).collect(joining(", ")),
                        read.relation(),
                        condition),
                null);
    }

    /** The server would spell a float with six digits, and bits as bytes. */
    private static String selected(SourceColumn column) {
        String name = "source." + MySqlDialect.SQL.identifier(column.name());
        if (column.type() == Scalar.FLOAT || column.type() == Scalar.DOUBLE) {
            return name + " * 1e0";
        }
        return column.type() == Scalar.BOOLEAN || column.sourceType().equals("bit") ? name + " + 0" : name;
    }

    /** The server sends rows without being asked, so few at a time cost little. */
    @Override
    public int fetchRows(List<SourceColumn> columns) {
        return columns.stream()
                        .anyMatch(column -> (column.type() == Scalar.STRING || column.type() == Scalar.BINARY)
                                && column.declared().type().size() == 0)
                ? 1
                : 100;
    }

    @Override
    public FieldReader reader(SourceColumn column) {
        return new FieldReader(column.type(), zeroDateIsNull);
    }

    @Override
    public String shown(ResultSet row, int position) throws SQLException {
        Field field = row.getObject(position, Field.class);
        return field == null ? "NULL" : field.text();
    }
}
