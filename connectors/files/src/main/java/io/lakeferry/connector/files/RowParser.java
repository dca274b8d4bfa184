package io.lakeferry.connector.files;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.function.Consumer;

/** Turns whole records of one file into rows. Not safe for use by several threads. */
interface RowParser {
    int MAX_COLUMNS = 2000;

    /** Offers each record that is not blank, also the faulty ones. */
    void parse(Reader text, long firstLine, Consumer<TextRow> rows) throws IOException;

    /** Of the cells of the rows so far. Later rows may add to them. */
    List<String> names();

    /** The current row, much as the file has it. */
    String source();

    static LakeferryException tooManyColumns(String path) {
        return ErrorCode.LIMIT_EXCEEDED.exception(
                path + " has more than 2,000 columns",
                "Have it written with fewer, or check its format and delimiter.");
    }
}
