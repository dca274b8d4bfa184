package io.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.TextEquality;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Asks a source which texts it holds equal in a column, whatever type or collation brings that about. */
final class TextComparison {
    private static final Pattern TEXT_TYPE = Pattern.compile(
            "(?i)(.+\\.)?(n?(var)?char(acter)?( varying)?|varchar_ignorecase|(ci|n|tiny|medium|long)?text)");
    private static final Pattern NUMBER_TYPE = Pattern.compile("(?i)numeric|decimal|decfloat");
    private static final char LAST_ASCII = 0x7F;
    /** The end of the Latin, Greek and Cyrillic letters. */
    private static final char LAST_LETTER = 0x52F;

    private TextComparison() {}

    /** For a watermark, whose equality does not matter, but whose order does. */
    static TextEquality ofOrder(SourceColumn column) {
        return column.type() == Scalar.STRING
                        && NUMBER_TYPE.matcher(column.sourceType()).matches()
                ? TextEquality.NUMERIC
                : TextEquality.EXACT;
    }

    static TextEquality ofKey(SourceRows rows, Dialect dialect, SourceColumn column) throws SQLException {
        if (column.type() != Scalar.STRING
                || !TEXT_TYPE.matcher(column.sourceType()).matches()) {
            return ofOrder(column);
        }
        boolean unicode = dialect.holdsUnicode(rows.connection());
        CharsetEncoder charset = Charset.forName(
                        requireNonNullElse(column.declared().type().charset(), "UTF-8"))
                .newEncoder();
        List<Integer> sample =
                ranks(rows, dialect, column, List.of("e", "e ", "E", unicode && charset.canEncode("é") ? "é" : "f"));
        boolean padded = sample.get(0).equals(sample.get(1));
        if (!sample.subList(2, sample.size()).contains(sample.get(0))) {
            return new TextEquality("", "", padded, false);
        }
        List<String> alphabet = IntStream.rangeClosed('A', unicode ? LAST_LETTER : LAST_ASCII)
                .filter(Character::isLetter)
                .mapToObj(Character::toString)
                .filter(charset::canEncode)
                .toList();
        List<Integer> ranks = ranks(rows, dialect, column, alphabet);
        StringBuilder letters = new StringBuilder();
        StringBuilder standIns = new StringBuilder();
        for (int index = 0; index < alphabet.size(); index++) {
            int first = ranks.indexOf(ranks.get(index));
            if (first < index) {
                letters.append(alphabet.get(index));
                standIns.append(alphabet.get(first));
            }
        }
        return new TextEquality(letters.toString(), standIns.toString(), padded, false);
    }

    /** Equal texts get equal ranks. They take the column's type and collation by standing in one CASE with it. */
    private static List<Integer> ranks(SourceRows rows, Dialect dialect, SourceColumn column, List<String> texts)
            throws SQLException {
        String choice = IntStream.range(0, texts.size())
                .mapToObj(index -> " WHEN " + index + " THEN " + dialect.textLiteral(texts.get(index)))
                .collect(joining("", "CASE n", " ELSE (" + rows.select(rows.column(column), "1 = 0") + ") END"));
        return rows.query(
                "SELECT dense_rank() OVER (ORDER BY v) FROM (SELECT n, " + choice + " AS v FROM "
                        + dialect.numbers(texts.size()) + ") texts ORDER BY n",
                found -> Statements.all(found, row -> row.getInt(1)));
    }
}
