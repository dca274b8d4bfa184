package io.lakeferry.connector.files;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lakeferry.batches.read.Parallel;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.ColumnSettings;
import io.lakeferry.core.job.FileSettings;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** CSV or JSON Lines files, whose columns are matched by name. They are read twice: types come from every row, never from a sample. */
final class TextTable implements FileTable {
    private static final List<SourceColumn> BAD_ROW = List.of(
            FilePlanner.text("file", "text"),
            new SourceColumn("line", "number", Scalar.LONG, false, null),
            FilePlanner.text("problem", "text"),
            FilePlanner.text("content", "text"));

    /** A file of this size is worth the work of several threads. */
    private static final long SHARED_BYTES = 4L << 20;

    private static final int ROWS_PER_CHECK = 4096;

    /** @param file the index of the first that has it */
    private record Seen(int file, TextScan.Found found) {
        static final Comparator<Seen> ORDER = Comparator.comparingInt(Seen::file)
                .thenComparingLong(seen -> seen.found().line())
                .thenComparingInt(seen -> seen.found().cell());

        Seen plus(Seen other) {
            Seen first = ORDER.compare(this, other) <= 0 ? this : other;
            first.found()
                    .profile()
                    .add((ORDER.compare(this, other) <= 0 ? other : this)
                            .found()
                            .profile());
            return first;
        }
    }

    private final Folder root;
    private final Relation.Files relation;
    private final FileSettings settings;
    private final FileSettings.Format format;

    TextTable(Folder root, Relation.Files relation, FileSettings.Format format) {
        this.root = root;
        this.relation = relation;
        this.settings = relation.settings();
        this.format = format;
    }

    @Override
    public Survey survey(List<SourceFile> files, ReadRequest request, Splits<Part> splits, Cancellation cancellation)
            throws IOException {
        ColumnSettings rules =
                requireNonNullElse(relation.badRowsOf(), request.settings().columns());
        Map<String, Seen> seen = new ConcurrentHashMap<>();
        List<TextScan> scans = new ArrayList<>();
        List<TextScan> work = new ArrayList<>();
        for (SourceFile file : files) {
            int index = scans.size();
            scans.add(new TextScan(root, file, settings, format, rules, splits.target(), columns -> {
                columns.forEach(
                        found -> seen.merge(Column.fold(found.profile().name()), new Seen(index, found), Seen::plus));
                if (seen.size() > RowParser.MAX_COLUMNS) {
                    throw RowParser.tooManyColumns(relation.path().toString());
                }
            }));
            work.addAll(Collections.nCopies(
                    file.weight() < SHARED_BYTES ? 1 : Runtime.getRuntime().availableProcessors(), scans.get(index)));
        }
        AtomicBoolean failed = new AtomicBoolean();
        Parallel.forEach(work, scan -> {
            if (!failed.get()) {
                scan.work(cancellation);
                failed.compareAndSet(false, scan.hasFailed());
            }
        });
        long rows = 0;
        for (TextScan scan : scans) {
            rows += scan.finish(splits);
        }
        List<ColumnProfile> profiles = seen.values().stream()
                .sorted(Seen.ORDER)
                .map(column -> column.found().profile())
                .toList();
        return infer(
                profiles,
                rules,
                Start.InFiles.of(request.start()),
                rows,
                scans.stream()
                        .flatMap(scan -> scan.titleNote().stream())
                        .limit(1)
                        .toList());
    }

    private Survey infer(
            List<ColumnProfile> profiles, ColumnSettings rules, Start.InFiles start, long rows, List<String> titles) {
        Map<String, String> looks =
                new TreeMap<>(start.last() == null ? Map.of() : start.last().columns());
        Map<ColumnProfile, ColumnProfile> earlier = new HashMap<>();
        for (ColumnProfile profile : profiles) {
            Optional.ofNullable(looks.get(Column.fold(profile.name())))
                    .map(stored -> ColumnProfile.parse(profile.name(), stored))
                    .ifPresent(before -> {
                        earlier.put(profile, before);
                        profile.add(before);
                    });
        }
        Inference inference = new Inference(settings, profiles);
        boolean wantsBadRows = relation.badRowsOf() != null;
        List<SourceColumn> columns = new ArrayList<>();
        List<TextField> fields = new ArrayList<>();
        for (ColumnProfile profile : profiles) {
            ColumnSettings.Rule rule = rules.ruleFor(profile.name());
            if (rule.type() instanceof ColumnType.Array) {
                throw ErrorCode.INVALID_JOB
                        .problem("a text file has no arrays", "Keep it as text.")
                        .at("column " + profile.name())
                        .exception();
            }
            boolean staysText =
                    rule.skip() || wantsBadRows || start.isText(requireNonNullElse(rule.as(), profile.name()));
            TextField field = inference.field(
                    profile, rule.type() == null && staysText ? Scalar.STRING : rule.type(), earlier.get(profile));
            looks.put(Column.fold(profile.name()), profile.stored());
            columns.add(new SourceColumn(field.name(), format.toString(), field.type(), false, null));
            if (!rule.skip()) {
                fields.add(field);
            }
        }
        return wantsBadRows
                ? new Survey(BAD_ROW, Json.toText(fields), 0, looks, List.of())
                : new Survey(
                        columns,
                        Json.toText(fields),
                        rows,
                        looks,
                        Stream.concat(titles.stream(), inference.notes().stream())
                                .toList());
    }

    @Override
    public long read(TableRead read, SourceFile source, Part part, RowSink sink, Cancellation cancellation)
            throws IOException {
        try (TextFile file = new TextFile(root, source, settings, format, part)) {
            RowParser parser = file.newParser();
            TextCopy copy =
                    new TextCopy(file, parser, relation, read, source.constants(settings, parser.names()), sink);
            long[] records = {0};
            parser.parse(file.text(), file.firstLine(), row -> {
                if (records[0]++ % ROWS_PER_CHECK == 0) {
                    cancellation.throwIfCancelled();
                }
                copy.accept(row);
            });
            return copy.rows();
        }
    }

    static LakeferryException badRow(TextFile file, TextRow row) {
        CsvDialect dialect = file.dialect();
        String settings = dialect == null
                ? ""
                : " set 'delimiter' (now " + CsvDialect.shown(dialect.delimiter()) + ") or 'skipLines',";
        return ErrorCode.VALUE_NOT_COPYABLE
                .problem(
                        requireNonNull(row.fault()),
                        "Correct the row," + settings + " or set such rows aside with 'badRowsTo'.")
                .at(file.path() + ":" + row.line())
                .exception();
    }
}
