package io.lakeferry.connector.files;

import io.lakeferry.core.job.ColumnSettings;
import io.lakeferry.core.job.FileSettings;
import io.lakeferry.core.type.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Looks at every value of some rows. Not safe for use by several threads. */
final class Profiler {
    private static final Set<String> NULL_WORDS = Set.of("null", "n/a", "#n/a", "na", "\\n", "nan", "none", "-");
    private static final Pattern SHORT_YEAR = Pattern.compile("\\d{1,2}([-./ ])(\\d{1,2}|[A-Za-z]{3})\\1\\d{2}( .*)?");
    private static final int LONG_DIGITS = 19;
    private static final int MAX_WORD_CHARACTERS = 30;

    private final String path;
    private final FileSettings settings;
    private final ColumnSettings rules;
    private final RowParser parser;
    private final boolean betweenCommas;
    private final NumberText number = new NumberText();
    private final TimeText time;
    private final List<ColumnProfile> profiles = new ArrayList<>();

    /** The columns whose type the job gives: a value that does not fit it is a bad row, and says nothing of the others. */
    private final BitSet declared = new BitSet();

    Profiler(TextFile file, RowParser parser, FileSettings settings, ColumnSettings rules) {
        this.path = file.path();
        this.settings = settings;
        this.rules = rules;
        this.parser = parser;
        this.betweenCommas = file.dialect() == null || file.dialect().delimiter() == ',';
        this.time = new TimeText(settings.dateFormat());
    }

    List<ColumnProfile> profiles(int cells) {
        while (profiles.size() < cells) {
            String name = parser.names().get(profiles.size());
            declared.set(profiles.size(), rules.ruleFor(name).type() != null);
            profiles.add(new ColumnProfile(name));
        }
        return profiles;
    }

    void see(TextRow row) {
        int cells = Math.min(row.count(), parser.names().size());
        profiles(cells);
        for (int cell = 0; cell < cells; cell++) {
            ColumnProfile profile = profiles.get(cell);
            if (row.kind(cell) != TextRow.Kind.NULL && (!profile.isPlainlyText() || declared.get(cell))) {
                profile.see(look(row, cell, profile), path, row);
            }
        }
    }

    private int look(TextRow row, int cell, ColumnProfile profile) {
        char[] chars = row.chars();
        int start = row.bareStart(cell);
        int end = row.bareEnd(cell);
        TextRow.Kind kind = row.kind(cell);
        if (start >= end) {
            return kind == TextRow.Kind.STRING ? Look.TEXT.bit() : 0;
        }
        int look = kind == TextRow.Kind.STRING && !declared.get(cell) ? 0 : asNumber(row, cell, start, end, profile);

        if (look == 0 && kind != TextRow.Kind.NUMBER && time.parse(chars, start, end, true)) {
            return asTime(row, cell, profile);
        }
        if (look != 0) {
            return look;
        }
        String word = end - start > MAX_WORD_CHARACTERS ? "" : Column.fold(new String(chars, start, end - start));
        if (kind == TextRow.Kind.UNTYPED && (word.equals("true") || word.equals("false"))) {
            return Look.BOOLEAN.bit();
        }
        return (NULL_WORDS.contains(word)
                        ? Look.NULL_WORD
                        : SHORT_YEAR.matcher(word).matches() ? Look.SHORT_YEAR : Look.TEXT)
                .bit();
    }

    /** 0 if it is none. */
    private int asNumber(TextRow row, int cell, int start, int end, ColumnProfile profile) {
        Character given = row.kind(cell) == TextRow.Kind.NUMBER ? (Character) '.' : settings.decimal();
        char point = given == null ? '.' : given;
        boolean parsed = number.parse(row.chars(), start, end, point);
        if (!parsed && given == null) {
            point = ',';
            parsed = number.parse(row.chars(), start, end, point);
        }
        if (!parsed || (number.isPadded() && !declared.get(cell) && row.kind(cell) != TextRow.Kind.NUMBER)) {
            return 0;
        }
        int look = number.scale() > 0 ? Look.FRACTION.bit() : fitsLong() ? Look.INTEGER.bit() : Look.HUGE.bit();
        int whole = number.wholeDigits();
        int scale = number.scale();
        boolean groupedBySign = number.separator() == '.' || number.separator() == ',';
        look |= given == null && number.separator() == ' ' ? Look.GROUPED_BY_SPACES.bit() : 0;
        if (given == null && (number.hasPoint() || groupedBySign)) {
            boolean hasPoint = number.hasPoint();
            if (point == '.'
                    && number.groups() == (hasPoint ? 0 : 1)
                    && (scale == 3 || !hasPoint)
                    && number.parse(row.chars(), start, end, ',')) {
                profile.doubt(path, row, cell);
                return hasPoint
                        ? Look.POINT_OR_THOUSANDS.bit() | (betweenCommas ? Look.LIKELY_POINT.bit() : 0)
                        : Look.COMMA_OR_THOUSANDS.bit();
            }
            look |= (hasPoint
                            ? point == '.' ? Look.DECIMAL_POINT : Look.DECIMAL_COMMA
                            : point == '.' ? Look.GROUPED_BY_COMMAS : Look.GROUPED_BY_POINTS)
                    .bit();
        }
        profile.seeDigits(whole, scale);
        return look;
    }

    private boolean fitsLong() {
        return number.wholeDigits() < LONG_DIGITS
                || number.value().toBigInteger().bitLength() < Long.SIZE;
    }

    private int asTime(TextRow row, int cell, ColumnProfile profile) {
        int look = (time.isZoned() ? Look.ZONED_TIME : time.hasTime() ? Look.LOCAL_TIME : Look.DATE).bit();
        return look
                | switch (time.order()) {
                    case EVIDENT -> 0;
                    case DAY_FIRST -> Look.DAY_FIRST.bit();
                    case MONTH_FIRST -> Look.MONTH_FIRST.bit();
                    case EITHER -> {
                        profile.doubt(path, row, cell);
                        yield Look.DAY_OR_MONTH_FIRST.bit();
                    }
                };
    }
}
