package io.lakeferry.connector.files;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.job.ColumnSettings;
import io.lakeferry.core.job.FileSettings;
import io.lakeferry.storage.Folder;
import java.io.CharArrayReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first pass over one text file, which any number of threads may share: it profiles every row, and finds where parts can start. */
final class TextScan {
    /** @param line and {@code cell} tell where it first appears */
    record Found(ColumnProfile profile, long line, int cell) {}

    record Piece(Part part, long bytes) {}

    private record Work(TextFile file, RecordCutter.Chunk chunk) {}

    private final Folder root;
    private final SourceFile source;
    private final FileSettings settings;
    private final FileSettings.Format format;
    private final ColumnSettings rules;
    private final long partBytes;
    private final Consumer<List<Found>> findings;
    private final List<Piece> pieces = new ArrayList<>();
    private @Nullable TextFile file;
    private @Nullable RecordCutter cutter;
    private boolean ended;
    private long partStart;
    private long partLine;
    private long offset;
    private long rows;
    private int titleLines;
    private @Nullable RuntimeException failure;
    private long failedChunk = Long.MAX_VALUE;

    TextScan(
            Folder root,
            SourceFile source,
            FileSettings settings,
            FileSettings.Format format,
            ColumnSettings rules,
            long partBytes,
            Consumer<List<Found>> findings) {
        this.root = root;
        this.source = source;
        this.settings = settings;
        this.format = format;
        this.rules = rules;
        this.partBytes = partBytes;
        this.findings = findings;
    }

    void work(Cancellation cancellation) {
        for (Optional<Work> next = next(); next.isPresent(); next = next()) {
            try {
                cancellation.throwIfCancelled();
                profile(next.get().file(), next.get().chunk());
            } catch (IOException | RuntimeException e) {
                fail(e, next.get().chunk().firstLine());
            }
        }
    }

    private synchronized Optional<Work> next() {
        try {
            if (file == null && !ended) {
                file = new TextFile(root, source, settings, format, null);
                cutter = new RecordCutter(file, source.weight());
                offset = file.firstByte().orElse(0);
                begin(file.dialect());
            }
            TextFile open = file;
            Optional<RecordCutter.Chunk> chunk = ended || open == null
                    ? Optional.empty()
                    : requireNonNull(cutter).next();
            if (open != null && chunk.isPresent()) {
                if (open.firstByte().isPresent() && offset - partStart >= partBytes) {
                    pieces.add(new Piece(
                            new Part(source.path(), source.stamp(), partStart, offset, partLine), offset - partStart));
                    partStart = offset;
                    partLine = chunk.get().firstLine();
                }
                offset += chunk.get().bytes();
                return Optional.of(new Work(open, chunk.get()));
            }
        } catch (IOException | RuntimeException e) {
            fail(e, Long.MAX_VALUE);
        }
        end();
        return Optional.empty();
    }

    /** A header's columns count even if no row follows. */
    private void begin(@Nullable CsvDialect dialect) {
        if (dialect != null) {
            titleLines = dialect.hasTitle() ? dialect.linesAbove() - 1 : 0;
            report(dialect.names().stream().map(ColumnProfile::new).toList(), 0);
        }
    }

    private void end() {
        ended = true;
        try (TextFile ignored = file) {
            file = null;
            cutter = null;
        } catch (IOException e) {
            fail(e, Long.MAX_VALUE);
        }
    }

    private void profile(TextFile text, RecordCutter.Chunk chunk) throws IOException {
        RowParser parser = text.newParser();
        Profiler profiler = new Profiler(text, parser, settings, rules);
        long[] count = {0};
        parser.parse(new CharArrayReader(chunk.chars(), 0, chunk.length()), chunk.firstLine(), row -> {
            if (row.fault() == null) {
                profiler.see(row);
                count[0]++;
            } else if (!settings.setsRowsAside()) {
                throw TextTable.badRow(text, row);
            }
        });
        // A key that is null throughout is a column too, but not one that only a bad row has.
        report(profiler.profiles(settings.setsRowsAside() ? 0 : parser.names().size()), chunk.firstLine());
        synchronized (this) {
            rows += count[0];
        }
    }

    private void report(List<ColumnProfile> profiles, long line) {
        findings.accept(IntStream.range(0, profiles.size())
                .mapToObj(cell -> new Found(profiles.get(cell), line, cell))
                .toList());
    }

    /** Of several failures, the first in the file counts. */
    private synchronized void fail(Exception cause, long chunk) {
        if (failure == null || chunk < failedChunk) {
            failure =
                    cause instanceof IOException checked ? new UncheckedIOException(checked) : (RuntimeException) cause;
            failedChunk = chunk;
        }
        ended = true;
    }

    synchronized boolean hasFailed() {
        return failure != null;
    }

    /** Once no thread is at work: adds the file's parts, and returns its number of rows. */
    synchronized long finish(Splits<Part> splits) throws IOException {
        Part last = new Part(source.path(), source.stamp(), partStart, Part.REST, partLine);
        if (failure != null) {
            // A change of the file explains any other failure.
            last.find(root);
            throw failure;
        }
        pieces.forEach(piece -> splits.add(piece.part(), piece.bytes()));
        splits.add(last, offset - partStart);
        return rows;
    }

    synchronized Optional<String> titleNote() {
        return titleLines == 0
                ? Optional.empty()
                : Optional.of(source.path() + ": all up to line " + titleLines
                        + " is taken for a title above the header; 'skipLines' says otherwise");
    }
}
