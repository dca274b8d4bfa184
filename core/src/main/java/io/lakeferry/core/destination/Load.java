package io.lakeferry.core.destination;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.ChangeSet;
import io.lakeferry.core.source.RowIdentity;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import io.lakeferry.core.value.ValueText;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to bring a table from one commit to the next.
 *
 * @param columns those of the batches: the source's in its order, and then one for each constant
 * @param token names this load in the table; never reused, and larger than {@code baseToken}
 * @param baseToken the token that the table must still have at the commit
 * @param baseVersion the table's version when the load started
 * @param identity in the destination's names
 * @param readsAll whether the batches hold every row of the source
 * @param reset the one that this load carries out
 * @param bookmark what the commit leaves for the next run
 * @param sql null unless the table is in a database
 * @param changes in the destination's names; null unless the rows come from a log
 */
public record Load(
        String job,
        String runId,
        TableName table,
        TableSettings settings,
        List<Column> columns,
        long token,
        long baseToken,
        long baseVersion,
        List<Constant> constants,
        RowIdentity identity,
        List<String> partitionBy,
        boolean readsAll,
        @Nullable Reset reset,
        Bookmark bookmark,
        @Nullable SqlLoad sql,
        @Nullable ChangeSet changes) {
    public static final String VALID_FROM = "valid_from";
    public static final String VALID_TO = "valid_to";
    public static final String IS_CURRENT = "is_current";

    public static final String CHANGE_OPERATION = "change_operation";
    public static final String CHANGE_POSITION = "change_position";
    public static final String CHANGE_TIME = "change_time";

    /** Rivals pick the same step once in 17 billion races, and a table can take a billion commits. */
    private static final long MAX_TOKEN_STEP = 1L << 34;

    private static final SecureRandom RANDOM = new SecureRandom();

    /** The value of a column in every row of the load. */
    public record Constant(@Nullable String text) {}

    /** A stored run may lack the parts that only incremental copies use. */
    public Load {
        constants = requireNonNullElse(constants, List.of());
        identity = requireNonNullElse(identity, RowIdentity.NONE);
        partitionBy = requireNonNullElse(partitionBy, List.of());
        bookmark = requireNonNullElse(bookmark, Bookmark.of(settings.write()));
    }

    public static long tokenAfter(long token) {
        return token + 1 + RANDOM.nextLong(MAX_TOKEN_STEP);
    }

    /** Whether the table's rows and columns give way to the load's. */
    public boolean replaces() {
        return settings.write() == WriteMode.OVERWRITE || reset == Reset.REPLACE;
    }

    /** The columns whose values come from the source. */
    public List<Column> copiedColumns() {
        return columns.subList(0, columns.size() - constants.size());
    }

    /** A row that stands for a delete has no values, so a batch of changes allows NULL throughout. */
    public List<Column> batchColumns() {
        return changes == null
                ? columns
                : Stream.concat(columns.stream().map(Column::allowingNull), new ChangeColumns(this).all().stream())
                        .toList();
    }

    public List<Column> key() {
        return identity.key().stream().map(this::column).toList();
    }

    public Column column(String name) {
        return Column.find(columns, name).orElseThrow();
    }

    /** The column that marks deleted rows. It is the first constant, and the table may know it by a plainer name. */
    public Optional<Column> deleteFlag() {
        return settings.deleteFlag() == null
                ? Optional.empty()
                : Optional.of(columns.get(copiedColumns().size()));
    }

    /** The value of one of the columns that are not copied. */
    public @Nullable Object constant(Column column) {
        String text = constants
                .get(columns.lastIndexOf(column) - copiedColumns().size())
                .text();
        return text == null ? null : ValueText.parse(column.type(), text);
    }
}
