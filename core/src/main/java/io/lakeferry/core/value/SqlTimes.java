package io.lakeferry.core.value;

import io.lakeferry.core.destination.SqlTraits;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ValueException;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.type.SqlType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Checks dates and timestamps for a database's column, and spells out those that are more than a batch's timestamp. */
final class SqlTimes extends ForwardingSink {
    private static final long DAY_MICROSECONDS = 86_400_000_000L;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final int NANOSECOND_DIGITS = 9;
    private static final DateTimeFormatter LOCAL =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSS", Locale.ROOT);
    private static final DateTimeFormatter OFFSET =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSS xxx", Locale.ROOT);

    private final Column column;
    private final SqlType type;
    private final boolean anyYear;
    private final boolean cuts;
    private final boolean coarse;
    private final long stepNanoseconds;

    /** @param cuts whether digits below the microsecond, and offsets, may go where the column cannot hold them */
    SqlTimes(Column column, SqlTraits traits, boolean cuts, ColumnSink sink) {
        super(sink);
        this.column = column;
        this.type = column.sqlType();
        this.anyYear = traits.can(SqlTraits.Holds.YEARS_OUTSIDE_1_TO_9999);
        this.cuts = cuts;
        this.coarse = column.type() != Scalar.DATE && type.scale() < SqlType.MICROSECOND_DIGITS;
        this.stepNanoseconds = type.kind() == SqlType.Kind.MINUTES
                ? Duration.ofMinutes(1).toNanos()
                : BigInteger.TEN.pow(NANOSECOND_DIGITS - type.scale()).longValueExact();
    }

    @Override
    public void writeLong(long value) {
        boolean isDate = column.type() == Scalar.DATE;
        long day = isDate ? value : Math.floorDiv(value, DAY_MICROSECONDS);
        if (!anyYear && (day < FIRST_DAY || day > LAST_DAY)) {
            throw SqlValues.doesNotFit("a year outside 1 to 9999", column);
        }
        if (coarse && !isOnStep(Math.floorMod(value, DAY_MICROSECONDS) * 1000)) {
            throw SqlValues.doesNotFit("a time with this many digits", column);
        }
        if (type.exceedsTimestamp()) {
            writeSpelled(((Instant) Scalar.TIMESTAMP.decode(value)).atOffset(ZoneOffset.UTC));
        } else {
            sink.writeLong(value);
        }
    }

    /** Ticks are shown as milliseconds that end in 0, 3 or 7. */
    private boolean isOnStep(long nanoseconds) {
        long last = nanoseconds / 1_000_000 % 10;
        return nanoseconds % stepNanoseconds == 0
                && (type.kind() != SqlType.Kind.TICKS || last == 0 || last == 3 || last == 7);
    }

    @Override
    public void writeExactTime(OffsetDateTime exact) {
        OffsetDateTime value = exact;
        if (cuts && type.kind() != SqlType.Kind.OFFSET_TIMESTAMP) {
            value = value.withOffsetSameInstant(ZoneOffset.UTC);
        }
        if (cuts && value.getNano() % stepNanoseconds != 0) {
            value = value.truncatedTo(ChronoUnit.MICROS);
        }
        boolean losesOffset = type.kind() != SqlType.Kind.OFFSET_TIMESTAMP
                && !value.getOffset().equals(ZoneOffset.UTC);
        if (losesOffset || (value.getNano() % 1000 != 0 && value.getNano() % stepNanoseconds != 0)) {
            throw new ValueException(
                    (losesOffset ? "a time's offset" : "a digit below the microsecond")
                            + " does not fit the destination's " + column.shownType(),
                    "Add 'cutTimes: true' to keep the instant to the microsecond, or copy the column as text with 'type: string'.");
        }
        if (type.exceedsTimestamp() && value.getNano() % stepNanoseconds == 0) {
            writeSpelled(value);
        } else {
            writeLong(JavaValues.encode(value.toInstant()));
        }
    }

    private void writeSpelled(OffsetDateTime value) {
        writeText((type.kind() == SqlType.Kind.OFFSET_TIMESTAMP ? OFFSET : LOCAL).format(value));
    }
}
