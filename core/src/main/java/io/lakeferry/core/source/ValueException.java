package io.lakeferry.core.source;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.value.ValueText;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value that cannot arrive unchanged. The reader that catches it adds the column and the row. */
public final class ValueException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int COLUMNS_NAMING_A_ROW_WITHOUT_KEY = 3;

    private final String remedy;

    public ValueException(String cause, String remedy) {
        super(cause);
        this.remedy = remedy;
    }

    public static ValueException doesNotFit(String what, ColumnType type) {
        return new ValueException(
                what + " does not fit the type " + type.typeName(),
                "Correct the row, give the column a wider type, or copy a query that casts it to text.");
    }

    /**
     * @param row counted from 1 within the split
     * @param value gives the value of a column of that row, by index
     */
    public LakeferryException in(
            List<SourceColumn> columns, int column, long row, IntFunction<@Nullable Object> value) {
        boolean hasKey = columns.stream().anyMatch(SourceColumn::key);
        String values = IntStream.range(0, columns.size())
                .filter(index ->
                        hasKey ? columns.get(index).key() : index != column && index < COLUMNS_NAMING_A_ROW_WITHOUT_KEY)
                .mapToObj(index -> columns.get(index).name() + " = " + ValueText.shown(value.apply(index)))
                .collect(joining(", "));
        return at(columns.get(column).name())
                .withDetail(values.isEmpty() ? "row " + row : "in the row with " + values)
                .exception();
    }

    public Problem at(String column) {
        return ErrorCode.VALUE_NOT_COPYABLE
                .problem(String.valueOf(getMessage()), remedy)
                .at("column " + column);
    }
}
