package io.lakeferry.connector.files;

import io.lakeferry.core.error.ErrorCode;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

/**
 * Cuts a text file into chunks of whole records, so that several threads can parse it. It follows the quotes, since a
 * line break within them ends no record. Not safe for use by several threads.
 */
final class RecordCutter {
    /** @param bytes its length in UTF-8 */
    @SuppressWarnings("ArrayRecordComponent")
    record Chunk(char[] chars, int length, long firstLine, long bytes) {}

    private static final int CHUNK_CHARACTERS = 1 << 20;
    private static final int MAX_RECORD_CHARACTERS = 16 << 20;

    private final TextFile file;
    private final char delimiter;
    private final boolean spaced;

    /** No character equals it in JSON Lines. */
    private final int quote;

    private char[] rest = new char[0];
    private long line;
    private int capacity;
    private boolean ended;

    /** What the last scan found: where the last whole record ends, and the lines up to there. */
    private int cut;

    private int linesCut;

    /** @param expected about the file's length */
    RecordCutter(TextFile file, long expected) {
        CsvDialect dialect = file.dialect();
        this.file = file;
        this.delimiter = dialect == null ? '\n' : dialect.delimiter();
        this.spaced = dialect != null && dialect.spaced();
        this.quote = dialect == null ? -1 : dialect.quote();
        this.line = file.firstLine();
        this.capacity = (int) Math.min(CHUNK_CHARACTERS, expected + 1);
    }

    Optional<Chunk> next() throws IOException {
        while (!ended) {
            char[] chars = Arrays.copyOf(rest, rest.length + capacity);
            int length = file.read(chars, rest.length, line);
            ended = length < chars.length;
            boolean inQuotes = scan(chars, length);
            if (ended && !inQuotes) {
                cut = length;
            } else if (ended || (cut == 0 && length > MAX_RECORD_CHARACTERS)) {
                throw (inQuotes
                                ? ErrorCode.VALUE_NOT_COPYABLE.problem(
                                        "a quote in this row is not closed",
                                        "Close it, or double it if it is part of the value.")
                                : ErrorCode.LIMIT_EXCEEDED.problem(
                                        "the row is longer than 16 million characters", "Check the file's format."))
                        .at(file.path() + ":" + (line + linesCut))
                        .exception();
            }
            rest = Arrays.copyOfRange(chars, cut, length);
            capacity = Math.max(CHUNK_CHARACTERS, rest.length);
            if (cut > 0) {
                Chunk chunk = new Chunk(chars, cut, line, utf8Length(chars, cut));
                line += linesCut;
                return Optional.of(chunk);
            }
        }
        return Optional.empty();
    }

    /** Returns whether the text ends within quotes. */
    private boolean scan(char[] chars, int length) {
        boolean inQuotes = false;
        int closedAt = -1;
        int lines = 0;
        cut = 0;
        linesCut = 0;
        for (int index = 0; index < length; index++) {
            char character = chars[index];
            if (character == quote) {
                char before = index == 0 ? '\n' : chars[index - 1];
                // A quote within a plain field is only a character.
                boolean opens = !inQuotes
                        && ((spaced ? before == ' ' && index > 1 && chars[index - 2] == delimiter : before == delimiter)
                                || before == '\n'
                                || before == '\r'
                                || closedAt == index - 1);
                closedAt = inQuotes ? index : closedAt;
                inQuotes = opens;
            } else if (character <= '\r'
                    && (character == '\n' || (character == '\r' && index + 1 < length && chars[index + 1] != '\n'))) {
                lines++;
                if (!inQuotes) {
                    cut = index + 1;
                    linesCut = lines;
                }
            }
        }
        return inQuotes;
    }

    private static long utf8Length(char[] chars, int length) {
        long bytes = length;
        for (int index = 0; index < length; index++) {
            if (chars[index] >= 0x80) {
                bytes += chars[index] < 0x800 || Character.isSurrogate(chars[index]) ? 1 : 2;
            }
        }
        return bytes;
    }
}
