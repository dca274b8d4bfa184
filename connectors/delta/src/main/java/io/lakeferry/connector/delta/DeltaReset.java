package io.lakeferry.connector.delta;

import io.lakeferry.core.destination.Bookmark;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.TableState;
import java.io.IOException;
import java.time.Instant;

/** Records a reset as a position of its own, in an entry that changes no rows. */
final class DeltaReset {
    private static final String NO_RUN = "reset";

    private DeltaReset() {}

    static void record(CurrentTable table, String job, TableState found, Bookmark bookmark) throws IOException {
        if (table.version() != found.version() || table.token() != found.token()) {
            throw Reset.overtaken();
        }
        long token = Load.tokenAfter(table.token());
        String tableId = DeltaLog.tableId(table.snapshot().orElseThrow());
        boolean givesUpRows = bookmark.reset() == Reset.REPLACE;
        new PositionFile(
                        PositionFile.FORMAT,
                        job,
                        NO_RUN,
                        Instant.now(),
                        tableId,
                        table.version(),
                        bookmark.write(),
                        givesUpRows,
                        found.holdsForeignRows() && !givesUpRows,
                        table.tokensWith(token),
                        bookmark,
                        null)
                .write(table.folder());
        try {
            table.log()
                    .checkpoints()
                    .write(table.log().commit(table.snapshot(), tableId, table.definition(), token, FileActions.NONE));
        } catch (RuntimeException e) {
            throw DeltaLog.lostRace(e) ? Reset.overtaken() : e;
        }
    }
}
