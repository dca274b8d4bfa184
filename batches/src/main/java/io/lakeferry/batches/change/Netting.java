package io.lakeferry.batches.change;

import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;

/** Decides which steps become rows of the batch, and which of those meet the row that the table has for their key. */
final class Netting {
    private final Steps steps;
    private final TableSettings settings;
    private final boolean overlaps;
    private final int lastEpoch;

    Netting(Steps steps, TableSettings settings, boolean overlaps) {
        this.steps = steps;
        this.settings = settings;
        this.overlaps = overlaps;
        this.lastEpoch = steps.truncations().size();
    }

    void decide() {
        for (long step = 0; step < steps.count(); step++) {
            if (settings.listsChanges() && (!overlaps || steps.is(step, Steps.TRUNCATES))) {
                steps.flag(step, Steps.WRITTEN);
            } else if (steps.is(step, Steps.FIRST)) {
                if (settings.write() == WriteMode.HISTORY && !overlaps) {
                    keepVersions(step);
                } else {
                    keepLast(step);
                }
            }
        }
    }

    private void keepLast(long first) {
        long last = first;
        long lastPut = Steps.NONE;
        for (long step = first; step != Steps.NONE; step = steps.get(step, Steps.Field.NEXT)) {
            last = step;
            lastPut = steps.is(step, Steps.REMOVES) ? lastPut : step;
        }
        if (last == lastPut && steps.get(last, Steps.Field.EPOCH) == lastEpoch) {
            // In a list of changes, the row of a truncation voids all that the table has.
            steps.flag(
                    last, settings.listsChanges() && lastEpoch > 0 ? Steps.WRITTEN : Steps.WRITTEN | Steps.MEETS_TABLE);
        } else if (settings.deleteFlag() != null && lastPut != Steps.NONE) {
            steps.flag(lastPut, Steps.WRITTEN | Steps.MEETS_TABLE | Steps.GONE);
        } else if (lastEpoch == 0) {
            steps.flag(last, Steps.WRITTEN | Steps.MEETS_TABLE);
        }
    }

    /** A version is what a transaction left behind, if that differs from the version before. */
    private void keepVersions(long first) {
        long open = Steps.NONE;
        boolean met = false;
        for (long step = first; step != Steps.NONE; step = steps.get(step, Steps.Field.NEXT)) {
            if (!outlastsTransaction(step)) {
                continue;
            }
            open = endIfTruncated(open, steps.get(step, Steps.Field.EPOCH));
            boolean removes = steps.is(step, Steps.REMOVES);
            if (open != Steps.NONE
                    && !removes
                    && hasSame(Steps.Field.HASH_HIGH, open, step)
                    && hasSame(Steps.Field.HASH_LOW, open, step)) {
                continue;
            }
            if (open != Steps.NONE) {
                steps.set(open, Steps.Field.END, steps.get(step, Steps.Field.TIME));
            }
            boolean meets = !met && steps.get(step, Steps.Field.EPOCH) == 0;
            steps.flag(step, meets ? Steps.WRITTEN | Steps.MEETS_TABLE : removes ? 0 : Steps.WRITTEN);
            met = true;
            open = removes ? Steps.NONE : step;
        }
        endIfTruncated(open, lastEpoch);
    }

    private boolean outlastsTransaction(long step) {
        long next = steps.get(step, Steps.Field.NEXT);
        int epoch = (int) steps.get(step, Steps.Field.EPOCH);
        return (next == Steps.NONE || !hasSame(Steps.Field.COMMIT, step, next))
                && (epoch == lastEpoch
                        || !hasSame(
                                Steps.Field.COMMIT, step, steps.truncations().get(epoch)));
    }

    private boolean hasSame(Steps.Field field, long one, long other) {
        return steps.get(one, field) == steps.get(other, field);
    }

    /** Returns the version if it is still open in that epoch. */
    private long endIfTruncated(long version, long epoch) {
        if (version == Steps.NONE || steps.get(version, Steps.Field.EPOCH) == epoch) {
            return version;
        }
        steps.set(
                version,
                Steps.Field.END,
                steps.get(steps.truncations().get((int) steps.get(version, Steps.Field.EPOCH)), Steps.Field.TIME));
        return Steps.NONE;
    }
}
