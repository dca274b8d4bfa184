package io.lakeferry.core.plan;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.ColumnSink;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.RowSink;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.value.ValueSink;
import io.lakeferry.core.value.ValueText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A relation's columns and first rows, as text for people.
 *
 * @param rows with null for NULL
 * @param error why a table of several has neither
 */
public record Sample(
        List<Field> columns,
        @Nullable Long estimatedRows,
        List<List<@Nullable String>> rows,
        @Nullable Problem error) {
    public static final int MAX_ROWS = 100;
    /** With values of at most 60 characters, this keeps a sample within one Kafka record. */
    private static final int MAX_CHARACTERS = 120_000;

    /** @param type Delta's name for the type that it is copied as */
    public record Field(String name, String sourceType, String type, boolean key, boolean nullable) {}

    /** Each name is found as that of a job's {@code from} is. */
    public static List<Sample> ofTables(
            Source source, List<NamePattern> tables, int maxRows, Cancellation cancellation) {
        Catalogue catalogue = source.catalogue(tables, cancellation);
        List<Sample> samples = new ArrayList<>();
        for (NamePattern table : tables) {
            cancellation.throwIfCancelled();
            try {
                TableEntry entry = new TableEntry.Named("table " + table, table, null, TableSettings.DEFAULT);
                samples.add(take(
                        source,
                        TableResolver.resolve(List.of(entry), catalogue).get(0).from(),
                        maxRows,
                        cancellation));
            } catch (LakeferryException e) {
                samples.add(new Sample(List.of(), null, List.of(), e.problem()));
            }
        }
        return samples;
    }

    /** Stops reading once it has that many rows, or enough text. */
    public static Sample take(Source source, Relation relation, int maxRows, Cancellation cancellation) {
        try (Source.Planned planned = source.plan(ReadRequest.everything(relation), 1, cancellation)) {
            TableRead read = planned.plan().read();
            Collector collector = new Collector(read.columns(), maxRows);
            try {
                for (String split :
                        maxRows == 0 ? List.<String>of() : planned.plan().splits()) {
                    source.read(read, split, collector, cancellation);
                }
            } catch (LakeferryException e) {
                if (!collector.isFull()) {
                    throw e;
                }
            }
            return new Sample(
                    read.columns().stream()
                            .map(column -> new Field(
                                    column.name(),
                                    column.sourceType(),
                                    column.type().typeName(),
                                    column.key(),
                                    !column.declared().notNull()))
                            .toList(),
                    planned.plan().estimatedRows(),
                    collector.rows,
                    null);
        }
    }

    private static final class Collector implements RowSink {
        private final List<SourceColumn> columns;
        private final int maxRows;
        private final @Nullable String[] row;
        private final List<List<@Nullable String>> rows = new ArrayList<>();
        private int characters;

        Collector(List<SourceColumn> columns, int maxRows) {
            this.columns = columns;
            this.maxRows = maxRows;
            this.row = new String[columns.size()];
        }

        @Override
        public ColumnSink column(int index) {
            ColumnType type = columns.get(index).type();
            return new ValueSink(type, value -> {
                String text = value == null
                        ? null
                        : ValueText.shown(value instanceof Instant ? ValueText.of(type, value) : value);
                row[index] = text;
                characters += text == null ? 1 : text.length() + 1;
            });
        }

        @Override
        public void endRow() {
            rows.add(Arrays.asList(row.clone()));
            if (isFull()) {
                // A source abandons its statement when the sink fails.
                throw ErrorCode.LIMIT_EXCEEDED.exception("the sample is complete", "");
            }
        }

        boolean isFull() {
            return rows.size() >= maxRows || characters > MAX_CHARACTERS;
        }
    }
}
