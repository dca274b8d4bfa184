package io.lakeferry.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.FileSettings;
import io.lakeferry.storage.Folder;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** A CSV or JSON Lines file, opened at a row. */
final class TextFile implements Closeable {
    private static final int SAMPLE_CHARACTERS = 256 << 10;
    private static final int STEP_CHARACTERS = 16 << 10;
    private static final int BUFFER_BYTES = 64 << 10;
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    private final SourceFile file;
    private final FileSettings settings;
    private final boolean isCsv;
    private BufferedReader text;
    private @Nullable CsvDialect dialect;
    private long line = 1;
    private long offset;

    /** @param part null for all of the file */
    TextFile(Folder root, SourceFile file, FileSettings settings, FileSettings.Format format, @Nullable Part part)
            throws IOException {
        this.file = file;
        this.settings = settings;
        this.isCsv = format == FileSettings.Format.CSV;
        boolean fromStart = part == null || part.start() == 0;
        this.text = open(root, 0, part != null && fromStart ? part.end() : Part.REST);
        try {
            readHead();
            if (part != null && !fromStart) {
                text.close();
                text = open(root, part.start(), part.end());
                line = part.line();
            }
        } catch (IOException | RuntimeException e) {
            text.close();
            throw e;
        }
    }

    private BufferedReader open(Folder root, long start, long end) throws IOException {
        InputStream stored = root.stream(file.path(), file.entry(), start);
        try {
            InputStream bytes = file.isGzipped()
                    ? new GZIPInputStream(new BufferedInputStream(stored, BUFFER_BYTES), BUFFER_BYTES)
                    : new BufferedInputStream(
                            end == Part.REST
                                    ? stored
                                    : BoundedInputStream.builder()
                                            .setInputStream(stored)
                                            .setMaxCount(end - start)
                                            .get(),
                            BUFFER_BYTES);
            return new BufferedReader(new InputStreamReader(
                    bytes, Charset.forName(settings.encoding()).newDecoder()));
        } catch (IOException e) {
            stored.close();
            throw explain(e, 1);
        }
    }

    /** Finds the layout, and passes over all that comes before the rows. */
    private void readHead() throws IOException {
        char[] sample = new char
                [(int) Math.min(
                        SAMPLE_CHARACTERS,
                        file.isGzipped() ? SAMPLE_CHARACTERS : file.entry().size() + 1)];
        text.mark(sample.length);
        int length = read(sample, 0, 1);
        text.reset();
        String head = new String(sample, 0, length);
        if (head.indexOf('\0') >= 0 && head.indexOf('\0') < 2) {
            throw explain(new CharacterCodingException(), 1);
        }
        int start = head.startsWith(String.valueOf(BYTE_ORDER_MARK)) ? 1 : 0;
        if (isCsv) {
            int whole = length < sample.length ? length : Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r'));
            if (whole < start) {
                throw ErrorCode.LIMIT_EXCEEDED.exception(
                        "the first line of " + file.path() + " is longer than 256,000 characters",
                        "Check the file's format.");
            }
            dialect = CsvDialect.find(file.path(), head.substring(start, whole), settings)
                    .orElse(null);
            if (dialect == null && length == sample.length) {
                throw ErrorCode.LIMIT_EXCEEDED.exception(
                        file.path() + " has no row within its first 256,000 characters", "Remove what is above them.");
            }
            Matcher breaks = Pattern.compile("\r\n|[\r\n]").matcher(head);
            for (; start < length && (dialect == null || line <= dialect.linesAbove()); line++) {
                start = breaks.find() ? breaks.end() : length;
            }
        } else if (head.substring(start).stripLeading().matches("(?s)(\\[|\\{\\s*?[\r\n]).*")) {
            throw ErrorCode.INVALID_JOB.exception(
                    file.path() + " is a JSON document, not JSON Lines",
                    "Have it written with one object on each line, as by jq -c '.[]'.");
        }
        offset = head.substring(0, start).getBytes(UTF_8).length;
        if (text.skip(start) != start) {
            throw new IllegalStateException("the sample is gone");
        }
    }

    /**
     * Fills the rest of the array, unless the file ends first, and returns how far it is filled.
     *
     * @param firstLine that of the array's start
     */
    int read(char[] target, int filled, long firstLine) throws IOException {
        int end = filled;
        try {
            // In steps, as a step that fails tells nothing of where.
            while (end < target.length) {
                int count = text.read(target, end, Math.min(STEP_CHARACTERS, target.length - end));
                if (count < 0) {
                    break;
                }
                end += count;
            }
            return end;
        } catch (IOException e) {
            throw explain(
                    e,
                    firstLine
                            + CharBuffer.wrap(target, 0, end)
                                    .chars()
                                    .filter(character -> character == '\n')
                                    .count());
        }
    }

    private IOException explain(IOException failure, long fromLine) {
        if (failure instanceof CharacterCodingException) {
            throw ErrorCode.VALUE_NOT_COPYABLE.exception(
                    file.path() + " is not " + settings.encoding() + " text"
                            + (fromLine > 1 ? ", somewhere after line " + (fromLine - 1) : ""),
                    "Save it as UTF-8, or set 'encoding', such as windows-1252 or UTF-16.");
        }
        if (failure instanceof ZipException || (failure instanceof EOFException && file.isGzipped())) {
            throw ErrorCode.VALUE_NOT_COPYABLE.exception(
                    file.path() + " is not a whole gzip file", "Have it written again.");
        }
        return failure;
    }

    String path() {
        return file.path();
    }

    /** Null for JSON Lines, and for a file without rows. */
    @Nullable
    CsvDialect dialect() {
        return dialect;
    }

    RowParser newParser() {
        return dialect == null
                ? new JsonLinesParser(file.path())
                : new CsvParser(file.path(), dialect, settings.nullText());
    }

    Reader text() {
        return text;
    }

    long firstLine() {
        return line;
    }

    /** The byte at which the rows start, where the file can be entered by bytes. */
    OptionalLong firstByte() {
        return file.isGzipped() || !settings.encoding().equals(UTF_8.name())
                ? OptionalLong.empty()
                : OptionalLong.of(offset);
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
