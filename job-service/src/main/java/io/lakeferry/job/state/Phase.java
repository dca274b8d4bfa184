package io.lakeferry.job.state;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.event.Status;
import io.lakeferry.core.source.LogPosition;
import java.util.List;

/** Where a table of a run stands. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Phase {
    /** The phases in which something may be staged. */
    sealed interface WithLoad extends Phase {
        Load load();
    }

    /** Not started, or ended. */
    record Resting(Status status) implements Phase {}

    record Inspecting() implements Phase {}

    record Planning(TableState found) implements Phase {}

    record Reading(Load load, int splits) implements WithLoad {}

    /** Waiting for the tables that it is linked with. */
    record Staged(Load load, List<StagedSplit> splits) implements WithLoad {}

    record Committing(Load load) implements WithLoad {}

    /** Waiting for the log's next round. */
    record Following(LogPosition position) implements Phase {}

    /** @param outcome the status that follows; with {@code RUNNING}, the table goes on following the log */
    record Aborting(Status outcome) implements Phase {}
}
