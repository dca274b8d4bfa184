package io.lakeferry.connector.sqlserver;

import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.JdbcTypes;
import io.lakeferry.connector.jdbc.RowAccess;
import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.type.TableName;
import java.io.Reader;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class SqlServerAccess implements RowAccess {
    /** Change tables and diagrams are the server's own. */
    private static final String CATALOGUE = """
            SELECT s.name, o.name, CASE WHEN o.is_ms_shipped = 1 OR o.name = 'sysdiagrams' THEN 1 ELSE 0 END
            FROM sys.objects o JOIN sys.schemas s ON s.schema_id = o.schema_id WHERE o.type IN ('U', 'V') ORDER BY 1, 2""";

    private static final String ESTIMATE =
            "SELECT sum(rows) FROM sys.partitions WHERE object_id = OBJECT_ID(?) AND index_id IN (0, 1)";

    static final DateTimeFormatter OFFSET_TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern(" xxx")
            .toFormatter(Locale.ROOT);

    private final SqlServerDialect dialect;

    SqlServerAccess(SqlServerDialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public Catalogue catalogue(Connection connection) throws SQLException {
        return Statements.catalogue(
                connection,
                CATALOGUE,
                Stream.concat(Statements.text(connection, "SELECT SCHEMA_NAME()").stream(), Stream.of("dbo"))
                        .distinct()
                        .toList());
    }

    @Override
    public List<SourceColumn> describe(Connection connection, Relation relation) throws SQLException {
        return SqlServerColumns.of(connection, relation);
    }

    @Override
    public Layout layout(Connection connection, Relation relation) throws SQLException {
        if (!(relation instanceof Relation.Table table)) {
            return Layout.UNKNOWN;
        }
        Optional<Indexes.Index> stable = Indexes.of(connection, table.name()).stable();
        return new Layout(
                stable.map(Indexes.Index::columns).orElse(List.of()),
                stable.filter(Indexes.Index::clustered).isPresent(),
                estimate(connection, table.name(), stable.isPresent()));
    }

    /** Where the catalogue does not know, a table that could be cut is counted. */
    private static @Nullable Long estimate(Connection connection, TableName table, boolean needed) throws SQLException {
        String name = TransactSql.SQL.table(table);
        long rows = Statements.number(connection, ESTIMATE, name);
        return rows > 0
                ? Long.valueOf(rows)
                : needed ? Long.valueOf(Statements.number(connection, "SELECT count_big(*) FROM " + name)) : null;
    }

    private static boolean isTable(Connection connection, TableName table) throws SQLException {
        return Statements.number(
                        connection,
                        "SELECT count(*) FROM sys.tables WHERE object_id = OBJECT_ID(?)",
                        TransactSql.SQL.table(table))
                > 0;
    }

    @Override
    public List<SourceColumn> describeAgain(Connection connection, TableRead read) throws SQLException {
        return SqlServerColumns.again(connection, read);
    }

    /**
     * Under locks, only the row at hand is locked while the reader is slow. And a scan would miss or repeat a row whose
     * update moves it past the scan, unless it is held to an index in which rows stay.
     */
    @Override
    public Scan scan(Connection connection, TableRead read, @Nullable String condition, @Nullable String watermark)
            throws SQLException {
        if (!dialect.readsUnderLocks()) {
            return new Scan(select(read, "", condition), null);
        }
        if (!(read.relation() instanceof Relation.Table table && isTable(connection, table.name()))) {
            return new Scan(
                    select(read, "", condition),
                    "Set ALLOW_SNAPSHOT_ISOLATION ON for the source's database, or copy while its tables are not written.");
        }
        Indexes indexes = Indexes.of(connection, table.name());
        return Optional.ofNullable(watermark)
                .flatMap(indexes::alongWatermark)
                .or(indexes::stable)
                .map(index -> new Scan(
                        select(
                                read,
                                " WITH (ROWLOCK, INDEX(" + TransactSql.SQL.identifier(index.name()) + "))",
                                condition),
                        null))
                .orElseGet(() -> new Scan(
                        select(read, " WITH (ROWLOCK)", condition),
                        "Give the table a primary key, or set ALLOW_SNAPSHOT_ISOLATION ON for its database."));
    }

    private static String select(TableRead read, String hints, @Nullable String condition) {
        SqlText sql = TransactSql.SQL;
        String columns = read.columns().stream()
                .map(column -> SqlServerTypes.selected(
                        "source." + sql.identifier(column.name()),
                        column.declared().type()))
                .collect(joining(", "));
        return sql.prelude(read.relation()) + "SELECT " + columns + " FROM " + sql.from(read.relation()) + hints
                + (condition == null ? "" : " WHERE " + condition);
    }

    @Override
    public Reader reader(SourceColumn column) {
        SqlType declared = column.declared().type();
        if (column.type() == Scalar.STRING && declared.isVerbatim()) {
            return column.sourceType().startsWith("n") ? ExactText::copyUnits : ExactText::copyBytes;
        }
        return switch (declared.kind()) {
            case OTHER, JSON -> ExactText::copyUnits;
            case OFFSET_TIMESTAMP ->
                JdbcTypes.object(
                        String.class,
                        (text, sink) -> JdbcTypes.writeTime(OffsetDateTime.parse(text, OFFSET_TIME), sink));
            case TIME ->
                JdbcTypes.object(
                        LocalTime.class,
                        (value, sink) -> JdbcTypes.writeText(SqlServerTypes.time(value, declared.scale()), sink));
            case PLAIN, UNSIGNED, VARYING, PADDED, UUID, NUMBER, TIMESTAMP, TICKS, MINUTES ->
                JdbcTypes.reader(column.type());
        };
    }
}
