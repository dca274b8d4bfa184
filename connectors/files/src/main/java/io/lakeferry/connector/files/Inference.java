package io.lakeferry.connector.files;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.FileSettings;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.ValueText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each column the type that holds all its values unchanged, and asks where they can be read in two ways. */
final class Inference {
    private static final int TIMES = Look.all(Look.DATE, Look.LOCAL_TIME, Look.ZONED_TIME);
    private static final int DOUBTFUL_NUMBERS = Look.all(Look.POINT_OR_THOUSANDS, Look.COMMA_OR_THOUSANDS);
    private static final int NUMBERS = Look.all(Look.INTEGER, Look.FRACTION, Look.HUGE) | DOUBTFUL_NUMBERS;
    private static final int TEXTS = Look.all(Look.TEXT, Look.NULL_WORD, Look.SHORT_YEAR);
    private static final int SIGNS = Look.all(Look.DECIMAL_POINT, Look.DECIMAL_COMMA);
    private static final int ORDERS = Look.all(Look.DAY_FIRST, Look.MONTH_FIRST);

    /** Room for the numbers of later files, so that most need no wider column. */
    private static final int MIN_WHOLE_DIGITS = 12;

    private static final int LONG_DIGITS = 19;
    private static final int GROUP_DIGITS = 3;

    private final FileSettings settings;
    private final List<String> notes = new ArrayList<>();

    /** What the columns of numbers and times show together. */
    private final int evidence;

    Inference(FileSettings settings, Collection<ColumnProfile> all) {
        this.settings = settings;
        this.evidence = all.stream()
                .mapToInt(ColumnProfile::looks)
                .filter(looks -> (looks & TEXTS) == 0)
                .reduce(0, (left, right) -> left | right);
    }

    List<String> notes() {
        return notes;
    }

    /**
     * Also records in the profile what was decided, so that later files are read alike.
     *
     * @param declared the type that the job gives it
     * @param earlier its profile after the last run
     */
    TextField field(ColumnProfile profile, @Nullable ColumnType declared, @Nullable ColumnProfile earlier) {
        ColumnType type = declared != null ? declared : family(profile);
        boolean isNumber = type.exactDigits().isPresent() || type == Scalar.FLOAT || type == Scalar.DOUBLE;
        char point = isNumber ? point(profile) : '.';
        return new TextField(
                profile.name(),
                isNumber && declared == null ? numberType(profile, point, earlier) : type,
                point,
                type.isTime() && isDayFirst(profile));
    }

    /** Any number counts as a long here. */
    private ColumnType family(ColumnProfile profile) {
        int looks = profile.looks();
        int values = looks & (TIMES | NUMBERS | Look.BOOLEAN.bit());
        if ((looks & TEXTS) != 0 || values == 0) {
            return profile.has(Look.TEXT)
                    ? profile.strayText()
                            .filter(place -> values != 0)
                            .map(place -> text(
                                    profile,
                                    "no other type holds the value in " + place
                                            + " unchanged; a 'type' under 'columns' says otherwise"))
                            .orElse(Scalar.STRING)
                    : profile.has(Look.SHORT_YEAR)
                            ? text(profile, "its years have two digits; for dates, set 'dateFormat'")
                            : values != 0
                                    ? text(
                                            profile,
                                            "it holds words such as NULL or N/A; if they mean no value, list them in 'nullText'")
                                    : Scalar.STRING;
        }
        if ((values & ~TIMES) == 0) {
            if ((looks & ORDERS) == ORDERS) {
                return text(profile, "some of its dates have the day first, and some the month");
            }
            return !profile.has(Look.ZONED_TIME)
                    ? profile.has(Look.LOCAL_TIME) ? Scalar.TIMESTAMP_NTZ : Scalar.DATE
                    : values == Look.ZONED_TIME.bit()
                            ? Scalar.TIMESTAMP
                            : text(profile, "only some of its times have an offset");
        }

        if ((values & ~NUMBERS) == 0) {
            boolean groupsFit = (!profile.has(Look.GROUPED_BY_POINTS) || profile.has(Look.DECIMAL_COMMA))
                    && (!profile.has(Look.GROUPED_BY_COMMAS) || profile.has(Look.DECIMAL_POINT))
                    && (!profile.has(Look.GROUPED_BY_SPACES) || profile.has(Look.FRACTION));
            return (looks & SIGNS) != SIGNS && groupsFit
                    ? Scalar.LONG
                    : text(
                            profile,
                            "its signs and spaces do not tell how its numbers are written; for numbers, set 'decimal'");
        }
        return values == Look.BOOLEAN.bit() ? Scalar.BOOLEAN : Scalar.STRING;
    }

    private ColumnType text(ColumnProfile profile, String why) {
        notes.add("column " + profile.name() + " stays text, as " + why);
        return Scalar.STRING;
    }

    private char point(ColumnProfile profile) {
        if (settings.decimal() != null) {
            return settings.decimal();
        }
        int own = (profile.looks() & SIGNS)
                | (profile.has(Look.GROUPED_BY_POINTS) ? Look.DECIMAL_COMMA.bit() : 0)
                | (profile.has(Look.GROUPED_BY_COMMAS) ? Look.DECIMAL_POINT.bit() : 0);
        if (own == 0 && (profile.looks() & DOUBTFUL_NUMBERS) == 0) {
            return '.';
        }
        int signs = own != 0 ? own : evidence & SIGNS;
        if (signs == 0 && profile.has(Look.LIKELY_POINT) && !profile.has(Look.COMMA_OR_THOUSANDS)) {
            signs = Look.DECIMAL_POINT.bit();
        }
        if (Integer.bitCount(signs) != 1) {
            throw doubt(
                    profile,
                    "the file does not tell whether its decimal sign is a point or a comma",
                    "Set decimal: '.' or decimal: ','");
        }
        profile.see(signs);
        return signs == Look.DECIMAL_POINT.bit() ? '.' : ',';
    }

    private boolean isDayFirst(ColumnProfile profile) {
        int own = profile.looks() & ORDERS;
        if (!profile.has(Look.DAY_OR_MONTH_FIRST) && own != ORDERS) {
            return own == Look.DAY_FIRST.bit();
        }
        int orders = own != 0 ? own : evidence & ORDERS;
        if (Integer.bitCount(orders) != 1) {
            throw doubt(
                    profile,
                    "the file does not tell whether the day or the month comes first",
                    "Set dateFormat, such as d/M/yyyy or M/d/yyyy");
        }
        profile.see(orders);
        return orders == Look.DAY_FIRST.bit();
    }

    private static LakeferryException doubt(ColumnProfile profile, String cause, String remedy) {
        ColumnProfile.Doubt example = profile.doubt();
        Problem problem = ErrorCode.VALUE_NOT_COPYABLE
                .problem(cause, remedy + "; or keep the text, with 'type: string' under 'columns'.")
                .at("column " + profile.name());
        return (example == null ? problem : problem.at(example.place()).withDetail(ValueText.shown(example.value())))
                .exception();
    }

    private ColumnType numberType(ColumnProfile profile, char point, @Nullable ColumnProfile earlier) {
        if (profile.has(point == '.' ? Look.POINT_OR_THOUSANDS : Look.COMMA_OR_THOUSANDS)) {
            profile.seeDigits(GROUP_DIGITS, GROUP_DIGITS);
        }
        if (profile.scale() == 0) {
            // So long a number is an identifier.
            return profile.has(Look.HUGE) ? Scalar.STRING : Scalar.LONG;
        }
        int room = earlier != null && earlier.scale() == 0 && (earlier.looks() & NUMBERS) != 0
                ? LONG_DIGITS
                : MIN_WHOLE_DIGITS;
        profile.seeDigits(Math.min(room, ColumnType.Decimal.MAX_PRECISION - profile.scale()), 0);
        ColumnType type = ColumnType.Decimal.holding(profile.wholeDigits() + profile.scale(), profile.scale());
        return type == Scalar.STRING
                ? text(profile, "no decimal holds its numbers; for the nearest, give it 'type: double'")
                : type;
    }
}
