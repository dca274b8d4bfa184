package io.lakeferry.core.destination;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.ColumnSettings;
import io.lakeferry.core.job.ReadMode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WatermarkSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.ColumnType;
import io.lakeferry.core.type.ColumnType.Scalar;
import io.lakeferry.core.value.Casts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A destination table as a load finds it.
 *
 * @param version the destination's own version of the table, or {@link #ABSENT}
 * @param token the token of Lakeferry's last commit, or 0
 * @param owner the job that made that commit
 * @param holdsForeignRows whether the table has rows that its owner did not write
 * @param forbiddenCharacters those that a column name cannot hold, unless columns are stored under other names
 * @param batchBytes the size that the destination wants its batches to have
 * @param empty whether the table is known to have no rows
 * @param lastColumnId if columns are stored under ids and names of their own, the highest id that has been used
 * @param highest the highest watermark among the rows, if the load is to go on from there
 * @param sql null unless the table is in a database
 * @param folder null if the table is in a database
 */
public record TableState(
        long version,
        List<Column> columns,
        long token,
        @Nullable String owner,
        boolean holdsForeignRows,
        String forbiddenCharacters,
        long batchBytes,
        boolean empty,
        @Nullable Bookmark bookmark,
        Outsiders outsiders,
        List<String> partitionBy,
        @Nullable Integer lastColumnId,
        @Nullable String highest,
        @Nullable SqlTable sql,
        @Nullable InFolder folder) {
    public static final long ABSENT = -1;

    /**
     * @param extension of the files that hold its rows
     * @param keepsZonelessTimes whether they have a type of their own without being asked for
     */
    public record InFolder(String location, String extension, boolean keepsZonelessTimes) {}

    /** What other writers have done since Lakeferry's last commit. */
    public enum Outsiders {
        NOTHING,
        KEPT_ROWS,
        /** Deleted, updated or restored; or the table no longer tells. */
        CHANGED_ROWS
    }

    /** A stored run may lack the parts that only incremental copies use. */
    public TableState {
        outsiders = requireNonNullElse(outsiders, Outsiders.NOTHING);
        partitionBy = requireNonNullElse(partitionBy, List.of());
    }

    public TableState withFolder(InFolder newFolder) {
        return new TableState(
                version,
                columns,
                token,
                owner,
                holdsForeignRows,
                forbiddenCharacters,
                batchBytes,
                empty,
                bookmark,
                outsiders,
                partitionBy,
                lastColumnId,
                highest,
                sql,
                newFolder);
    }

    public TableState withHighest(@Nullable String value) {
        return new TableState(
                version,
                columns,
                token,
                owner,
                holdsForeignRows,
                forbiddenCharacters,
                batchBytes,
                empty,
                bookmark,
                outsiders,
                partitionBy,
                lastColumnId,
                value,
                sql,
                folder);
    }

    /** The column whose highest value a load needs to go on from, if it does. */
    public Optional<Column> columnToGoOnFrom(TableSettings settings) {
        WatermarkSettings watermark = settings.watermark();
        if (watermark == null || empty || !Bookmark.goesOnFromDestination(bookmark, watermark)) {
            return Optional.empty();
        }
        ColumnSettings.Rule rule = settings.columns().ruleFor(watermark.column());
        Optional<Column> column = Column.find(columns, allowedName(requireNonNullElse(rule.as(), watermark.column())));
        if (rule.skip()
                || rule.type() != null
                || column.filter(found -> Casts.exists(found.type(), Scalar.STRING)
                                && !(found.type() instanceof ColumnType.Foreign))
                        .isEmpty()) {
            throw ErrorCode.POSITION_INVALID.exception(
                    "the destination has no uncast copy of the watermark " + watermark.column() + " to go on from",
                    "Give 'startFrom' a value, or reload the table with 'lakeferry reset'.");
        }
        return column;
    }

    public boolean exists() {
        return version != ABSENT;
    }

    public @Nullable Reset reset() {
        return bookmark == null ? null : bookmark.reset();
    }

    /** The name that a new column gets. */
    public String allowedName(String name) {
        String plain = name;
        for (int i = 0; i < forbiddenCharacters.length(); i++) {
            plain = plain.replace(forbiddenCharacters.charAt(i), '_');
        }
        // A column that was named before the table could hold such names stays as it is.
        return lastColumnId == null
                        || (!plain.equals(name)
                                && Column.find(columns, name).isEmpty()
                                && Column.find(columns, plain).isPresent())
                ? plain
                : name;
    }

    public void requireOwnedBy(String job) {
        if (owner != null && !owner.equals(job)) {
            throw ErrorCode.TABLE_PROTECTED.exception(
                    "the destination table belongs to the job '" + owner + "'",
                    "Choose another 'to', use that job's name, or drop the table.");
        }
    }

    /** Refuses a write that would destroy or mix up what the job does not own, or that builds on rows that have gone. */
    public void requireWritableBy(String job, TableSettings settings) {
        requireOwnedBy(job);
        if (settings.write() == WriteMode.OVERWRITE && !settings.writeSpelledOut()) {
            boolean builtUp = bookmark != null
                    && reset() != Reset.REPLACE
                    && (bookmark.hasPosition() || bookmark.write().isKeyed());
            if (holdsForeignRows || builtUp) {
                throw ErrorCode.TABLE_PROTECTED.exception(
                        "the destination table "
                                + (holdsForeignRows
                                        ? "has rows that this job did not write"
                                        : "may have rows that the source no longer has"),
                        "Spell out 'write: overwrite' to replace them, or choose another 'to'.");
            }
        }
        if (reset() == Reset.REPLACE && holdsForeignRows && settings.write() != WriteMode.OVERWRITE) {
            throw ErrorCode.TABLE_PROTECTED.exception(
                    "another writer added rows after the table was reset",
                    "Run 'lakeferry reset' again to decide about them.");
        }
        boolean goesOn = settings.read() != ReadMode.FULL
                && bookmark != null
                && bookmark.hasPosition()
                && (reset() == null || reset() == Reset.KEEP_POSITION);
        if (goesOn && outsiders == Outsiders.CHANGED_ROWS) {
            throw ErrorCode.POSITION_INVALID.exception(
                    "since the last run another writer has restored the table, changed its rows or cut its log; going on could skip rows",
                    "Run 'lakeferry reset' with --keep-rows to bring back what is missing, or with --keep-position if the change was meant.");
        }
    }
}
