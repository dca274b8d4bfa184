package io.lakeferry.connector.delta;

import io.delta.kernel.Snapshot;
import io.lakeferry.core.destination.Load;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** What follows a commit, so that a table stays quick and small however often it is written. */
final class Upkeep {
    private static final System.Logger LOG = System.getLogger(Upkeep.class.getName());

    private final CurrentTable before;
    private final Folder folder;
    private final Load load;

    Upkeep(CurrentTable before, Load load) {
        this.before = before;
        this.folder = before.folder();
        this.load = load;
    }

    /** The commit stands whatever happens here; a later one makes up for it. */
    void afterCommit(PositionFile position, FileActions actions, Optional<Long> checkpoint) {
        attempt("clean", () -> Leftovers.removeAfterCommit(folder, position, load, actions));
        attempt("checkpoint", () -> before.log().checkpoints().write(checkpoint));
        attempt("compact", () -> {
            if (!load.replaces() && Compaction.mayBeDue(folder, before.files(), actions)) {
                new Compaction(CurrentTable.read(folder), load).run();
            }
        });
        attempt("vacuum", () -> {
            if (isVacuumDue(position.committedAt())) {
                Vacuum.run(CurrentTable.read(folder), load.token());
            }
        });
    }

    /** With the first commit of each hour, or with every one if the table keeps removed files for less than that. */
    private boolean isVacuumDue(Instant now) {
        Snapshot snapshot = before.snapshot().orElse(null);
        return snapshot != null
                && (Checkpoints.fileRetention(snapshot).toHours() == 0
                        || before.position()
                                .filter(last -> !last.committedAt().isBefore(now.truncatedTo(ChronoUnit.HOURS)))
                                .isEmpty());
    }

    private void attempt(String what, DeltaDestination.Step step) {
        try {
            step.run();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            LOG.log(System.Logger.Level.WARNING, "Committed, but could not " + what + " " + folder, e);
        }
    }
}
