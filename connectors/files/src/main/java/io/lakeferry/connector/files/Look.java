package io.lakeferry.connector.files;

import java.util.stream.Stream;

/** What a value of a text file may be, and what it tells of how its column is spelled. These names are stored. */
enum Look {
    TEXT,
    BOOLEAN,
    INTEGER,
    FRACTION,
    /** A whole number that no long holds. */
    HUGE,
    DATE,
    LOCAL_TIME,
    ZONED_TIME,
    /** NULL, N/A and their kin. */
    NULL_WORD,
    SHORT_YEAR,

    DECIMAL_POINT,
    DECIMAL_COMMA,
    /** 1.234 */
    POINT_OR_THOUSANDS,
    /** 1,234 */
    COMMA_OR_THOUSANDS,
    /** 1.234 between commas, which people who write a decimal comma avoid. */
    LIKELY_POINT,
    /** 192.168.100.200, which is a number only beside others that have a decimal comma. */
    GROUPED_BY_POINTS,
    GROUPED_BY_COMMAS,
    /** 555 123 456, which is a number only beside others that have a fraction. */
    GROUPED_BY_SPACES,

    DAY_FIRST,
    MONTH_FIRST,
    DAY_OR_MONTH_FIRST;

    int bit() {
        return 1 << index();
    }

    @SuppressWarnings("EnumOrdinal")
    private int index() {
        return ordinal();
    }

    static int all(Look... looks) {
        return Stream.of(looks).mapToInt(Look::bit).sum();
    }
}
