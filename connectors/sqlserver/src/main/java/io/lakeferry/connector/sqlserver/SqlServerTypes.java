package io.lakeferry.connector.sqlserver;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/** Maps SQL Server's types by their names, as JDBC's codes stand for several each. */
final class SqlServerTypes {
    static final String VENDOR = "sqlserver";
    static final String ROW_VERSION = "rowversion";
    static final String VARIANT = "sql_variant";
    static final int MAX_UNICODE_LENGTH = 4000;
    static final int MAX_BYTES = 8000;

    record Mapped(ColumnType type, SqlType declared) {}

    /** @param charset that of the collation, unless it is UTF-8 */
    record Collation(String name, @Nullable String charset) {}

    /** Dates, floats and money would lose digits in a plain cast. */
    private static final String VARIANT_TEXT =
            """
            CASE WHEN $t IN ('datetime', 'smalldatetime') THEN CONVERT(nvarchar(max), CAST($c AS datetime), 121)
            WHEN $t IN ('float', 'real') THEN CONVERT(nvarchar(max), CAST($c AS float), 3)
            WHEN $t IN ('money', 'smallmoney') THEN CAST(CAST($c AS decimal(19,4)) AS nvarchar(max))
            WHEN $t IN ('datetime2') THEN CAST(CAST($c AS datetime2) AS nvarchar(max))
            WHEN $t IN ('date') THEN CAST(CAST($c AS date) AS nvarchar(max))
            WHEN $t IN ('binary', 'varbinary') THEN CONVERT(nvarchar(max), CAST($c AS varbinary(8000)), 1)
            ELSE CAST($c AS nvarchar(max)) END""".replace("$t", "CAST(SQL_VARIANT_PROPERTY($c, 'BaseType') AS varchar(30))");

    private SqlServerTypes() {}

    /** @param collation null where it is not known, as in a query */
    static Mapped of(String name, int precision, int scale, @Nullable Collation collation) {
        int size = precision > MAX_BYTES || precision < 0 ? 0 : precision;
        return switch (name) {
            case "bit" -> plain(Scalar.BOOLEAN, name);
            case "tinyint" -> mapped(Scalar.SHORT, SqlType.Kind.UNSIGNED, Byte.SIZE, 0, name);
            case "smallint" -> plain(Scalar.SHORT, name);
            case "int" -> plain(Scalar.INTEGER, name);
            case "bigint" -> plain(Scalar.LONG, name);
            case "real" -> plain(Scalar.FLOAT, name);
            case "float" -> plain(Scalar.DOUBLE, name);
            case "money" -> plain(new ColumnType.Decimal(19, 4), name);
            case "smallmoney" -> plain(new ColumnType.Decimal(10, 4), name);
            case "decimal", "numeric" ->
                plain(new ColumnType.Decimal(precision, scale), name + "(" + precision + "," + scale + ")");
            case "date" -> plain(Scalar.DATE, name);
            case "datetime" -> mapped(Scalar.TIMESTAMP_NTZ, SqlType.Kind.TICKS, 0, 3, name);
            case "smalldatetime" -> mapped(Scalar.TIMESTAMP_NTZ, SqlType.Kind.MINUTES, 0, 0, name);
            case "datetime2" ->
                mapped(Scalar.TIMESTAMP_NTZ, SqlType.Kind.TIMESTAMP, 0, scale, name + "(" + scale + ")");
            case "datetimeoffset" ->
                mapped(Scalar.TIMESTAMP, SqlType.Kind.OFFSET_TIMESTAMP, 0, scale, name + "(" + scale + ")");
            case "time" -> mapped(Scalar.STRING, SqlType.Kind.TIME, 0, scale, name + "(" + scale + ")");
            case "uniqueidentifier" -> mapped(Scalar.STRING, SqlType.Kind.UUID, 0, 0, name);
            case "binary" -> mapped(Scalar.BINARY, SqlType.Kind.PADDED, size, 0, name + length(size));
            case ROW_VERSION -> mapped(Scalar.BINARY, SqlType.Kind.PADDED, Long.BYTES, 0, "binary(8)");
            case "varbinary" -> mapped(Scalar.BINARY, SqlType.Kind.VARYING, size, 0, name + length(size));
            case "image" -> mapped(Scalar.BINARY, SqlType.Kind.VARYING, 0, 0, name);
            case "char", "nchar", "varchar", "nvarchar", "text", "ntext" ->
                text(name, name.endsWith("text") ? 0 : size, collation);
            case "json" -> mapped(Scalar.STRING, SqlType.Kind.JSON, 0, 0, name);
            case "vector" -> mapped(Scalar.STRING, SqlType.Kind.OTHER, 0, 0, name + "(" + precision + ")");
            case "xml", "hierarchyid", "geometry", "geography" -> mapped(Scalar.STRING, SqlType.Kind.OTHER, 0, 0, name);
            // A variant's text has lost its type, and another database need not have a user's own CLR type.
            default ->
                new Mapped(Scalar.STRING, SqlType.of(SqlType.Kind.OTHER, 0, 0).spelled(VENDOR + ", as text", name));
        };
    }

    /** Without its collation, only Unicode is sure to hold a column's text. */
    private static Mapped text(String name, int size, @Nullable Collation collation) {
        boolean unicode = name.startsWith("n");
        String declaration = collation == null && !unicode
                ? "nvarchar" + length(size > MAX_UNICODE_LENGTH ? 0 : size)
                : name + (name.endsWith("text") ? "" : length(size));
        return new Mapped(
                Scalar.STRING,
                SqlType.of(
                                name.matches("n?char") && (unicode || collation != null)
                                        ? SqlType.Kind.PADDED
                                        : SqlType.Kind.VARYING,
                                size,
                                0)
                        .spelled(new SqlType.Spelling(
                                VENDOR,
                                declaration,
                                collation == null ? null : collation.name(),
                                collation == null || unicode ? null : collation.charset())));
    }

    static String length(int size) {
        return size == 0 ? "(max)" : "(" + size + ")";
    }

    private static Mapped plain(ColumnType type, String declaration) {
        return mapped(type, SqlType.Kind.PLAIN, 0, 0, declaration);
    }

    private static Mapped mapped(ColumnType type, SqlType.Kind kind, int size, int scale, String declaration) {
        return new Mapped(type, SqlType.of(kind, size, scale).spelled(VENDOR, declaration));
    }

    static String declaration(SqlType type) {
        return type.spelling() == null ? "" : type.spelling().declaration();
    }

    /** Unicode text as the column's own kind of text: the two sort differently, and only the latter can use its index. */
    static String asColumnsText(String unicode, SqlType type) {
        if (type.collation() == null) {
            return unicode;
        }
        String collated = unicode + " COLLATE " + type.collation();
        return declaration(type).startsWith("n")
                ? collated
                : "CAST(" + collated + " AS varchar"
                        + length(type.size() == 0 || type.size() > MAX_BYTES / 4 ? 0 : MAX_BYTES) + ") COLLATE "
                        + type.collation();
    }

    /** What is selected for a column: the server spells the types that the driver would give as opaque bytes. */
    static String selected(String column, SqlType type) {
        // The driver takes such a time through a calendar that lacks ten days of 1582.
        if (type.kind() == SqlType.Kind.OFFSET_TIMESTAMP) {
            return "CAST(" + column + " AS nvarchar(40))";
        }
        if (type.kind() != SqlType.Kind.OTHER && type.kind() != SqlType.Kind.JSON) {
            return column;
        }
        return switch (declaration(type)) {
            case "geometry", "geography" ->
                "N'SRID=' + CAST(" + column + ".STSrid AS nvarchar(12)) + N';' + " + column + ".AsTextZM()";
            case VARIANT -> VARIANT_TEXT.replace("$c", column);
            default -> "CAST(" + column + " AS nvarchar(max))";
        };
    }

    /** With as many digits as SQL Server shows. */
    static String time(LocalTime time, int scale) {
        String digits = Integer.toString(1_000_000_000 + time.get(ChronoField.NANO_OF_SECOND))
                .substring(1, 1 + scale);
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time.withNano(0)) + (scale == 0 ? "" : "." + digits);
    }

    /** Whether batches hold the column's values as text that the server must parse. */
    static boolean isSpelled(Column column) {
        SqlType type = column.sqlType();
        return type.exceedsTimestamp() || type.kind() == SqlType.Kind.TIME || type.kind() == SqlType.Kind.UUID;
    }
}
