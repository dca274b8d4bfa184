package io.lakeferry.connector.files;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.FileSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How one CSV file is laid out.
 *
 * @param linesAbove the lines before the first row, the header's included
 * @param hasTitle whether some of them were taken for a title
 * @param spaced whether a space follows each delimiter
 */
record CsvDialect(
        char delimiter,
        char quote,
        List<String> names,
        boolean hasHeader,
        int linesAbove,
        boolean hasTitle,
        boolean spaced) {
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final int SAMPLE_ROWS = 100;

    /** How many of the rows below a title must be as wide as the header. */
    private static final double AGREEMENT_BELOW_TITLE = 0.8;

    /** Excel's way to name the delimiter. */
    private static final Pattern DECLARED = Pattern.compile("(?i)\"?sep=([^\\p{Alnum}\"])\"?");

    /** The first rows under one delimiter, and which of them is the header. */
    private record Reading(char delimiter, List<CsvRecord> rows, int header) {
        CsvRecord first() {
            return rows.get(header);
        }

        long agreeing() {
            return rows.stream()
                    .skip(header)
                    .filter(row -> row.getFieldCount() == first().getFieldCount())
                    .count();
        }
    }

    /**
     * @param sample whole lines from the start of the file
     * @return empty if there are no rows
     */
    static Optional<CsvDialect> find(String path, String sample, FileSettings settings) {
        List<String> lines = sample.lines().toList();
        Matcher declared = DECLARED.matcher(lines.isEmpty() ? "" : lines.get(0));
        Character named = settings.delimiter() == null && declared.matches()
                ? (Character) declared.group(1).charAt(0)
                : settings.delimiter();
        int skipped = requireNonNullElse(settings.skipLines(), declared.matches() ? 1 : 0);
        String text = lines.stream().skip(skipped).collect(joining("\n"));
        boolean seeksTitle = settings.skipLines() == null && !Boolean.FALSE.equals(settings.header());
        List<Reading> readings = (named == null ? DELIMITERS : List.of(named))
                .stream()
                        .filter(delimiter -> delimiter != settings.quote())
                        .flatMap(delimiter -> read(text, delimiter, false, settings.quote(), seeksTitle).stream())
                        .toList();
        if (readings.isEmpty()) {
            if (text.replaceAll("[,;|\"]", "").isBlank()) {
                return Optional.empty();
            }
            throw refusal(
                    path,
                    "no header can be read from its first lines",
                    "Check the quotes there, or set 'delimiter', 'quote' and 'skipLines'.");
        }
        Reading found = best(path, readings);
        boolean spaced = isSpaced(found);
        Reading best = spaced
                ? read(text, found.delimiter(), true, settings.quote(), seeksTitle)
                        .orElse(found)
                : found;
        CsvRecord first = best.first();
        int line = skipped + (int) first.getStartingLineNumber();
        boolean hasHeader = requireNonNullElse(settings.header(), true);
        if (settings.header() == null && first.getFields().stream().anyMatch(CsvDialect::looksLikeValue)) {
            throw refusal(
                    path + ":" + line,
                    "the first row has numbers or dates, so it may not be a header",
                    "Say 'header: true' or 'header: false'; below a title, also 'skipLines'.");
        }
        List<String> names = names(best, hasHeader);
        if (names.size() > RowParser.MAX_COLUMNS) {
            throw RowParser.tooManyColumns(path);
        }
        ParquetTable.requireDistinct(names, path + ":" + line);
        int headerLines = hasHeader
                ? (int) (String.join("", first.getFields()) + ".").lines().count()
                : 0;
        return Optional.of(new CsvDialect(
                best.delimiter(),
                settings.quote(),
                names,
                hasHeader,
                line - 1 + headerLines,
                best.header() > 0,
                spaced));
    }

    private static Optional<Reading> read(String text, char delimiter, boolean spaced, char quote, boolean seeksTitle) {
        List<CsvRecord> rows = new ArrayList<>();
        try {
            CsvParser.builder(delimiter, spaced, quote).ofCsvRecord(text).stream()
                    .filter(row -> filled(row) > 0)
                    .limit(SAMPLE_ROWS)
                    .forEach(rows::add);
        } catch (CsvParseException notWithThisDelimiter) {
            // The rows up to here still count.
        }
        for (int header = 1; seeksTitle && header < rows.size(); header++) {
            Reading reading = new Reading(delimiter, rows, header);
            if (isBelowTitle(reading)) {
                return Optional.of(reading);
            }
        }
        return rows.isEmpty() ? Optional.empty() : Optional.of(new Reading(delimiter, rows, 0));
    }

    /** A title fills at most half as many cells as the header, which has only names. */
    private static boolean isBelowTitle(Reading reading) {
        long width = filled(reading.first());
        return width > 1
                && reading.rows().stream().limit(reading.header()).allMatch(row -> filled(row) <= width / 2)
                && reading.first().getFields().stream().noneMatch(CsvDialect::looksLikeValue)
                && reading.rows().size() > reading.header() + 1
                && reading.agreeing() >= AGREEMENT_BELOW_TITLE * (reading.rows().size() - reading.header());
    }

    /** Some of the sample's delimiters may stand within quotes that it did not take for such, so a row may have more fields than the header. */
    private static boolean isSpaced(Reading reading) {
        int width = reading.first().getFieldCount();
        return width > 1
                && reading.rows().stream()
                        .skip(reading.header())
                        .filter(row -> row.getFieldCount() == width)
                        .allMatch(row -> row.getFields().stream().skip(1).allMatch(field -> field.startsWith(" ")));
    }

    private static long filled(CsvRecord row) {
        return row.getFields().stream().filter(field -> !field.isBlank()).count();
    }

    private static boolean looksLikeValue(String field) {
        return field.strip().matches("[-+]?\\d[-\\d.,/:TZ+ ]*");
    }

    /** Of the delimiters that give several columns, the one on whose number the most rows agree. */
    private static Reading best(String path, List<Reading> readings) {
        Comparator<Reading> rank =
                Comparator.comparingLong(Reading::agreeing).reversed().thenComparingInt(Reading::header);
        List<Reading> ranked = readings.stream()
                .filter(reading -> reading.first().getFieldCount() > 1)
                .sorted(rank)
                .toList();
        if (ranked.size() > 1 && rank.compare(ranked.get(0), ranked.get(1)) == 0) {
            throw refusal(
                    path,
                    "its delimiter could be " + shown(ranked.get(0).delimiter()) + " or "
                            + shown(ranked.get(1).delimiter()),
                    "Set 'delimiter'.");
        }
        return (ranked.isEmpty() ? readings : ranked).get(0);
    }

    static String shown(char delimiter) {
        return delimiter == '\t' ? "tab" : "'" + delimiter + "'";
    }

    /** A spreadsheet may end each line with empty cells. */
    private static List<String> names(Reading reading, boolean hasHeader) {
        List<String> fields = reading.first().getFields();
        int width = fields.size();
        while (hasHeader && width > 1 && isEmptyColumn(reading, width - 1)) {
            width--;
        }
        return IntStream.range(0, width)
                .mapToObj(index -> hasHeader && !fields.get(index).isBlank()
                        ? fields.get(index).strip()
                        : "column" + (index + 1))
                .toList();
    }

    private static boolean isEmptyColumn(Reading reading, int index) {
        return reading.rows().stream()
                .skip(reading.header())
                .allMatch(row ->
                        index >= row.getFieldCount() || row.getField(index).isBlank());
    }

    private static LakeferryException refusal(String place, String cause, String remedy) {
        return ErrorCode.INVALID_JOB.problem(cause, remedy).at(place).exception();
    }
}
