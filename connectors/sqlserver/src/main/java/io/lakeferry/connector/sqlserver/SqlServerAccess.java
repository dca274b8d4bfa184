package io.lakeferry.connector.sqlserver;

import static java.util.stream.Collectors.joining;

import io.lakeferry.connector.jdbc.JdbcTypes;
import io.lakeferry.connector.jdbc.RowAccess;
import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.type.TableName;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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

    private static final int SEVEN_BITS = 0x7F;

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
        Optional<Indexes.Index> stable = stableIndex(connection, relation);
        List<String> notes = dialect.readsUnderLocks() && !isTable(connection, relation)
                ? List.of(
                        "the database keeps no row versions, so this view or query may miss or repeat a row that is updated while it runs; set ALLOW_SNAPSHOT_ISOLATION ON")
                : List.of();
        return new Layout(
                stable.map(Indexes.Index::columns).orElse(List.of()),
                stable.filter(Indexes.Index::clustered).isPresent(),
                relation instanceof Relation.Table table
                        ? estimate(connection, table.name(), stable.isPresent())
                        : null,
                notes);
    }

    /** Where the catalogue does not know, a table that could be cut is counted. */
    private static @Nullable Long estimate(Connection connection, TableName table, boolean needed) throws SQLException {
        String name = TransactSql.SQL.table(table);
        long rows = Statements.number(connection, ESTIMATE, name);
        return rows > 0
                ? Long.valueOf(rows)
                : needed ? Long.valueOf(Statements.number(connection, "SELECT count_big(*) FROM " + name)) : null;
    }

    private static boolean isTable(Connection connection, Relation relation) throws SQLException {
        return relation instanceof Relation.Table table
                && Statements.number(
                                connection,
                                "SELECT count(*) FROM sys.tables WHERE object_id = OBJECT_ID(?)",
                                TransactSql.SQL.table(table.name()))
                        > 0;
    }

    @Override
    public List<SourceColumn> describeAgain(Connection connection, TableRead read) throws SQLException {
        return SqlServerColumns.again(connection, read);
    }

    private static Optional<Indexes.Index> stableIndex(Connection connection, Relation relation) throws SQLException {
        return relation instanceof Relation.Table table
                ? Indexes.of(connection, table.name()).stable()
                : Optional.empty();
    }

    /**
     * Under locks, only the row at hand is locked while the reader is slow. And a scan of another index would miss or
     * repeat a row whose update moves it past the scan; in a window, such a row comes with the next run.
     */
    @Override
    public Scan scan(Connection connection, TableRead read, @Nullable String condition) throws SQLException {
        SqlText sql = TransactSql.SQL;
        String hints = "";
        String digest = null;
        if (dialect.readsUnderLocks() && isTable(connection, read.relation())) {
            Optional<Indexes.Index> stable =
                    read.windowed() ? Optional.empty() : stableIndex(connection, read.relation());
            hints = " WITH (ROWLOCK"
                    + stable.map(index -> ", INDEX(" + sql.identifier(index.name()) + ")")
                            .orElse("") + ")";
            if (stable.isEmpty() && !read.windowed()) {
                digest = sql.select(
                        "concat(count_big(*), '/', CHECKSUM_AGG(BINARY_CHECKSUM(*)))",
                        read.relation(),
                        read.condition());
            }
        }
        String columns = read.columns().stream()
                .map(column -> SqlServerTypes.selected(
                        "source." + sql.identifier(column.name()),
                        column.declared().type()))
                .collect(joining(", "));
        return new Scan(
                sql.prelude(read.relation()) + "SELECT " + columns + " FROM " + sql.from(read.relation()) + hints
                        + (condition == null ? "" : " WHERE " + condition),
                digest);
    }

    @Override
    public Reader reader(SourceColumn column) {
        SqlType declared = column.declared().type();
        if (column.sourceType().equals("nvarchar") || column.sourceType().equals("nchar")) {
            return SqlServerAccess::copyUnicode;
        }
        if (declared.kind() == SqlType.Kind.OFFSET_TIMESTAMP) {
            return JdbcTypes.object(
                    String.class, (text, sink) -> JdbcTypes.writeTime(OffsetDateTime.parse(text, OFFSET_TIME), sink));
        }
        return declared.kind() == SqlType.Kind.TIME
                ? JdbcTypes.object(
                        LocalTime.class,
                        (value, sink) -> JdbcTypes.writeText(SqlServerTypes.time(value, declared.scale()), sink))
                : JdbcTypes.reader(column.type());
    }

    /** The driver's own decoding is slow, and replaces half a surrogate pair without a word. */
    private static void copyUnicode(ResultSet row, int position, ColumnSink sink) throws SQLException {
        byte[] units = row.getBytes(position);
        if (units == null) {
            sink.writeNull();
            return;
        }
        int seen = 0;
        for (int index = 0; index + 1 < units.length; index += 2) {
            seen |= units[index] | (units[index + 1] << Byte.SIZE);
        }
        if ((seen & ~SEVEN_BITS) != 0) {
            JdbcTypes.writeText(
                    ByteBuffer.wrap(units)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .asCharBuffer()
                            .toString(),
                    sink);
            return;
        }
        int length = units.length / 2;
        for (int index = 1; index < length; index++) {
            units[index] = units[2 * index];
        }
        sink.writeBytes(units, 0, length);
    }
}
