package io.lakeferry.core.plan;

import io.lakeferry.core.destination.SqlTraits;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlColumn;
import io.lakeferry.core.type.SqlType;
import io.lakeferry.core.value.Casts;

/** Which type a column gets in a database, and which columns that a table already has can take it. */
final class SqlTypes {
    private static final int MILLISECOND_DIGITS = 3;
    private static final int GUID_CHARACTERS = 36;

    private SqlTypes() {}

    /** The column that holds the source's values most faithfully. */
    static Column wanted(String name, ColumnType type, SqlColumn origin, SqlTraits traits) {
        SqlColumn declared =
                new SqlColumn(origin.type(), origin.notNull(), origin.keyPosition(), SqlColumn.Filling.NONE);
        if (origin.type().isOf(traits.vendor())) {
            return Column.inDatabase(name, type, declared);
        }
        if (type instanceof ColumnType.Array && !traits.can(SqlTraits.Holds.ARRAYS)) {
            return Column.inDatabase(name, Scalar.STRING, declared.withType(SqlType.of(SqlType.Kind.JSON, 0, 0)));
        }
        return Column.inDatabase(name, type, declared.withType(portable(type, origin.type(), traits)));
    }

    private static SqlType portable(ColumnType type, SqlType from, SqlTraits traits) {
        int digits = Math.min(from.scale(), traits.timeDigits());
        boolean instant = type == Scalar.TIMESTAMP && traits.offsets();
        return switch (from.kind()) {
            case VARYING, PADDED, JSON -> from.spelled(null);
            case UUID ->
                traits.can(SqlTraits.Holds.GUIDS)
                        ? from.spelled(null)
                        : SqlType.of(SqlType.Kind.VARYING, GUID_CHARACTERS, 0);
            case TIME -> SqlType.of(SqlType.Kind.TIME, 0, digits);
            case TIMESTAMP, OFFSET_TIMESTAMP ->
                SqlType.of(instant ? SqlType.Kind.OFFSET_TIMESTAMP : SqlType.Kind.TIMESTAMP, 0, digits);
            case TICKS -> SqlType.of(SqlType.Kind.TIMESTAMP, 0, MILLISECOND_DIGITS);
            case MINUTES -> SqlType.of(SqlType.Kind.TIMESTAMP, 0, 0);
            case NUMBER ->
                (from.size() == 0
                                ? traits.can(SqlTraits.Holds.NUMBERS_OF_ANY_SCALE)
                                : from.size() <= traits.numberDigits())
                        ? from.spelled(null)
                        : SqlType.holding(type);
            case PLAIN, UNSIGNED, OTHER -> SqlType.holding(type);
        };
    }

    /** Whether each value either arrives unchanged in the present column, or is seen not to fit. */
    static boolean canTake(Column present, Column wanted) {
        ColumnType from = wanted.valueMeaning();
        ColumnType to = present.valueMeaning();
        if (from instanceof ColumnType.Array && to instanceof ColumnType.Array) {
            return from.equals(to) || Casts.widens(from, to);
        }
        return from.equals(to)
                || (to == Scalar.STRING
                        && (present.sqlType().isVerbatim() || present.sqlType().kind() == SqlType.Kind.JSON))
                || (isExact(wanted) && isExact(present))
                || (from.isTime() && to.isTime())
                || Casts.widens(from, to);
    }

    private static boolean isExact(Column column) {
        return column.type().exactDigits().isPresent()
                || column.type() == Scalar.BOOLEAN
                || column.sqlType().kind() == SqlType.Kind.NUMBER;
    }

    /** Whether the wanted type holds every value of the present one, and more. */
    static boolean widens(Column present, Column wanted) {
        SqlType from = present.sqlType();
        SqlType to = wanted.sqlType();
        if (present.valueMeaning().isTimestamp() && wanted.valueMeaning().isTimestamp()) {
            return (to.scale() > from.scale()
                            && (to.kind() == from.kind() || from.kind() != SqlType.Kind.OFFSET_TIMESTAMP))
                    || (from.kind() == SqlType.Kind.MINUTES && to.kind() != SqlType.Kind.MINUTES);
        }
        if (!present.valueMeaning().equals(wanted.valueMeaning())) {
            return Casts.widens(present.valueMeaning(), wanted.valueMeaning())
                    && (to.kind() != SqlType.Kind.UNSIGNED || from.kind() == SqlType.Kind.UNSIGNED);
        }
        boolean longer = from.size() != 0 && (to.size() == 0 || to.size() > from.size());
        if (from.isVerbatim() && to.isVerbatim()) {
            return longer || (to.size() == from.size() && from.charset() != null && to.charset() == null);
        }
        return from.kind() == SqlType.Kind.UNSIGNED
                ? to.kind() != SqlType.Kind.UNSIGNED || longer
                : from.kind() == to.kind()
                        && (from.kind() == SqlType.Kind.TIME
                                ? to.scale() > from.scale()
                                : longer
                                        && (to.size() == 0
                                                || (to.scale() >= from.scale()
                                                        && to.size() - to.scale() >= from.size() - from.scale())));
    }
}
