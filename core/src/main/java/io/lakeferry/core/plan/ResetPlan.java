package io.lakeferry.core.plan;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.ReadMode;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import org.jspecify.annotations.Nullable;

/**
 * What {@code lakeferry reset} does to one table.
 *
 * @param bookmark null if there is nothing to record
 * @param effect in words
 * @param needsChoice whether rows could be lost, and the user has not said what to do with them
 */
public record ResetPlan(@Nullable Bookmark bookmark, String effect, boolean needsChoice) {
    /** @param choice null if the user made none */
    public static ResetPlan of(String job, TableSettings settings, TableState state, @Nullable Reset choice) {
        state.requireOwnedBy(job);
        if (!state.exists()) {
            return new ResetPlan(null, "not copied yet; nothing to reset", false);
        }
        Bookmark last = requireNonNullElse(state.bookmark(), Bookmark.of(settings.write()));
        boolean appendsFiles = settings.read() == ReadMode.NEW_FILES && !settings.matchesRows();
        if (appendsFiles && choice == Reset.KEEP_ROWS) {
            if (last.hasPosition()) {
                throw ErrorCode.INVALID_COMMAND.exception(
                        "reading all files again would double the rows that they have brought",
                        "Reset it with --discard-rows or --keep-position.");
            }
            return new ResetPlan(
                    last.withReset(choice), "the next run adds the rows of all files to those that it has", false);
        }
        if (choice == Reset.KEEP_ROWS || choice == Reset.KEEP_POSITION) {
            return !settings.matchesRows() && !appendsFiles
                    ? new ResetPlan(null, "left as it is; every run reads all of it anyway", false)
                    : new ResetPlan(
                            last.withReset(choice),
                            choice == Reset.KEEP_ROWS ? reload(settings) : "the next run goes on from where it is",
                            false);
        }
        boolean keptOldRows =
                settings.keepsOldRows() || last.write() == WriteMode.APPEND || last.write() == WriteMode.HISTORY;
        String loss = state.holdsForeignRows()
                ? ", including those of other writers"
                : keptOldRows ? ", including any that the source no longer has" : "";
        return new ResetPlan(
                last.withReset(Reset.REPLACE),
                "the next run replaces its rows" + loss,
                choice == null && !loss.isEmpty() && !state.empty());
    }

    private static String reload(TableSettings settings) {
        if (settings.listsChanges()) {
            return "the next run adds all its present rows, after the changes that it has";
        }
        return "the next run reloads it by key, and "
                + (settings.deleteMissing() && !settings.keepsOldRows() ? "deletes" : "keeps")
                + " the rows that the source no longer has";
    }
}
