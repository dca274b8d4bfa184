package io.lakeferry.job;

import io.lakeferry.core.Json;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.source.Start;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.State;
import io.lakeferry.job.state.TableKey;
import io.lakeferry.job.state.TableRun;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the tables of a run that have nothing new, many to a task, before any starts. It only saves messages: a table
 * that it does not vouch for, for whatever reason, takes the usual way and may be found idle there.
 */
final class SurveyFlow {
    private static final int TABLES_PER_TASK = 25;
    /** Leaves room for the positions in a message of 1 MB. */
    private static final int BYTES_PER_TASK = 200_000;

    private final State state;
    private final Run run;
    private final TableKey key;

    SurveyFlow(State state, Run run) {
        this.state = state;
        this.run = run;
        this.key = TableKey.ofRun(run.id());
    }

    /** Does nothing unless there are more such tables than can be in progress at once. */
    void start(List<TableCopy> copies, int parallelTables) {
        List<Integer> incremental = IntStream.range(0, copies.size())
                .filter(index -> copies.get(index).settings().watermark() != null)
                .boxed()
                .toList();
        if (incremental.size() <= parallelTables) {
            return;
        }
        Map<Integer, TableCopy> group = new HashMap<>();
        int bytes = 0;
        for (int index : incremental) {
            group.put(index, copies.get(index));
            bytes += Json.toBytes(copies.get(index)).length;
            if (group.size() == TABLES_PER_TASK
                    || bytes > BYTES_PER_TASK
                    || index == incremental.get(incremental.size() - 1)) {
                state.tasks().add(key, new Task.FindPositions(run.destination().endpoint(), run.job(), group));
                group.clear();
                bytes = 0;
            }
        }
    }

    void completed(Result result) {
        if (result instanceof Result.Positions positions
                && !positions.requests().isEmpty()) {
            positions.requests().forEach((index, request) -> {
                TableRun table = state.tables().get(new TableKey(run.id(), index));
                table.reachWatermark(request.start() instanceof Start.After after ? after.position() : null);
                state.tables().save(run, table, false);
            });
            state.tasks().add(key, new Task.FindIdle(run.source().endpoint(), positions.requests()));
        } else if (result instanceof Result.Idle idle) {
            idle.notes()
                    .forEach((index, notes) ->
                            new TableFlow(state, run, state.tables().get(new TableKey(run.id(), index))).idle(notes));
        }
    }
}
