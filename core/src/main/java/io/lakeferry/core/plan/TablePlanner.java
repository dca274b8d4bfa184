package io.lakeferry.core.plan;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.job.ReadMode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WatermarkSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.source.Watermark;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides, from the state of a destination table, what to ask of the source and what to do with the answer.
 *
 * @param repair the window that the user asked for, in place of the table's position
 * @param log the job's; not needed unless the table follows one
 */
public record TablePlanner(
        String job,
        TableCopy copy,
        TableState state,
        Start.@Nullable Between repair,
        @Nullable LogSettings log) {
    /** @param notes what the user should know; never row values */
    public record Planned(Load load, List<String> notes) {}

    /** Refuses a table that the job may not write, or that has no position to go on from. */
    public ReadRequest request() {
        state.requireWritableBy(job, copy.settings());
        Bookmark last = state.bookmark();
        WriteMode write = copy.settings().write();
        if (last != null
                && last.write() == WriteMode.HISTORY
                && write != WriteMode.HISTORY
                && write != WriteMode.OVERWRITE
                && last.reset() != Reset.REPLACE) {
            throw ErrorCode.TABLE_PROTECTED.exception(
                    "the destination table holds history, which 'write: " + write + "' would spoil",
                    "Keep 'write: history', or run 'lakeferry reset' with --discard-rows.");
        }
        return new ReadRequest(copy.from(), copy.settings(), start());
    }

    /** As {@link #request}, for a plan that is only looked at. */
    public ReadRequest trial() {
        ReadRequest request = request();
        return request.start() instanceof Start.InLog start
                ? request.startingAt(new Start.InLog(start.settings(), start.position(), start.fingerprint(), true))
                : request;
    }

    private Start inLog(LogSettings settings) {
        Bookmark last = state.bookmark();
        WriteMode write = copy.settings().write();
        boolean reloads = state.reset() == Reset.REPLACE || state.reset() == Reset.KEEP_ROWS;
        if (!reloads && last != null && last.log() != null && last.write() == write) {
            return new Start.InLog(settings, last.log(), last.reset() == null ? last.fingerprint() : null, false);
        }
        boolean mixes = write == WriteMode.APPEND
                || state.holdsForeignRows()
                || (last != null && last.write() == WriteMode.APPEND);
        if (!reloads && !state.empty() && mixes) {
            throw ErrorCode.TABLE_PROTECTED.exception(
                    "the destination table has rows that a first load would "
                            + (write == WriteMode.APPEND ? "double" : "delete or close, if the source lacks them"),
                    "Run 'lakeferry reset' with --discard-rows to replace them or with --keep-rows to load all the same, or choose another 'to'.");
        }
        return new Start.InLog(settings, null, null, false);
    }

    private Start start() {
        WatermarkSettings settings = copy.settings().watermark();
        Bookmark last = state.bookmark();
        Watermark position = last == null ? null : last.watermark();
        if (repair != null) {
            if (settings == null
                    || position == null
                    || state.reset() != null
                    || requireNonNull(last).write() != copy.settings().write()) {
                throw ErrorCode.INVALID_COMMAND.exception(
                        "only a table that has a watermark position in its present mode can be repaired by window",
                        "Run it without --from and --to.");
            }
            return repair;
        }
        if (copy.settings().followsLog()) {
            return inLog(requireNonNull(log));
        }
        if (copy.settings().read() == ReadMode.NEW_FILES || copy.from() instanceof Relation.Files) {
            return FileStarts.ofLoad(copy.settings(), state);
        }
        if (settings == null || state.reset() == Reset.REPLACE || state.reset() == Reset.KEEP_ROWS) {
            return new Start.Everything();
        }
        // An append may have left several versions of a row, which only a merge of everything makes one.
        if (last != null
                && last.write() == WriteMode.APPEND
                && last.reset() == null
                && copy.settings().write() == WriteMode.MERGE) {
            return new Start.Everything();
        }
        if (Bookmark.goesOnFromDestination(last, settings)) {
            return state.highest() == null ? new Start.Everything() : new Start.At(state.highest());
        }
        if (last != null && position != null) {
            // Without its digest the run is not idle, and records that what has happened since is in order.
            boolean quiet = last.reset() == null && state.outsiders() == TableState.Outsiders.NOTHING;
            return new Start.After(
                    quiet ? position : position.withDigest(null), last.reset() == null ? last.fingerprint() : null);
        }
        if (settings.startFrom() != null) {
            return new Start.At(settings.startFrom());
        }
        if (!state.empty() && copy.settings().write() == WriteMode.APPEND) {
            throw ErrorCode.TABLE_PROTECTED.exception(
                    "the destination table has rows, but no position to go on from",
                    "Add 'startFrom: destination' to go on from its highest " + settings.column()
                            + ", or 'startFrom:' with a value.");
        }
        return new Start.Everything();
    }

    private boolean isOwnDestination(ReadPlan plan) {
        TableState.InFolder folder = state.folder();
        if (folder == null) {
            return state.sql() != null && state.sql().location().equals(plan.location());
        }
        String root = plan.location() + "/";
        return copy.from() instanceof Relation.Files files
                ? (folder.location() + "/").startsWith(root)
                        && files.path()
                                .matches((folder.location() + "/part-0." + folder.extension()).substring(root.length()))
                : folder.location().equals(plan.location());
    }

    public Planned load(String runId, ReadPlan plan, Instant now) {
        if (isOwnDestination(plan)) {
            throw ErrorCode.TABLE_PROTECTED.exception(
                    "the table is its own destination", "Choose another 'to', or another destination.");
        }
        Bookmark last = state.bookmark();
        TableSettings settings = copy.settings();
        boolean otherSource = last != null
                && last.reset() == null
                && (last.hasPosition() || last.write().isKeyed())
                && !plan.fingerprint().equals(last.fingerprint());
        if (otherSource
                && (settings.matchesRows() || settings.read() == ReadMode.NEW_FILES)
                && (settings.write() != WriteMode.MERGE || repair != null)) {
            throw ErrorCode.POSITION_INVALID.exception(
                    "the source, query, where, key or watermark is not the one that the table was copied with",
                    "Run 'lakeferry reset' with --keep-position to go on from where the table is, or with --keep-rows or --discard-rows to reload it.");
        }
        Planned planned = new LoadBuilder(job, runId, copy, state, plan).build(now);
        if (!otherSource || settings.watermark() == null) {
            return planned;
        }
        return new Planned(
                planned.load(),
                Stream.concat(
                                Stream.of("the source or its settings changed, so all rows are read and merged"),
                                planned.notes().stream())
                        .toList());
    }
}
