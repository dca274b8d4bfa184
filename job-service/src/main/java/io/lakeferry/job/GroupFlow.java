package io.lakeferry.job;

import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.StagedLoad;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.Status;
import io.lakeferry.job.state.Phase;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.State;
import io.lakeferry.job.state.TableKey;
import io.lakeferry.job.state.TableRun;
import io.lakeferry.messaging.protocol.Packed;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Task;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Holds the tables that refer to each other in the destination until all are staged, and then commits them as one. */
final class GroupFlow {
    private final State state;
    private final Run run;
    private final List<Integer> members;

    GroupFlow(State state, Run run, List<Integer> members) {
        this.state = state;
        this.run = run;
        this.members = members;
    }

    private TableRun table(int index) {
        return state.tables().get(new TableKey(run.id(), index));
    }

    private Stream<TableRun> tables() {
        return members.stream().map(this::table);
    }

    /**
     * After any step of a member.
     *
     * @param attempt of the task that ended with that step
     */
    void review(TableRun changed, int attempt) {
        Problem error = changed.report().error();
        if (error != null && error.code() != ErrorCode.LINKED_TABLE_FAILED) {
            Problem problem = ErrorCode.LINKED_TABLE_FAILED.problem(
                    "it is linked by foreign keys with " + changed.copy().to() + ", which was not copied",
                    "Mend that table, and run the job again: linked tables commit together.");
            tables().filter(table -> !table.status().isFinal()
                            && !table.isFailing()
                            && !(table.phase() instanceof Phase.Aborting aborting
                                    && aborting.outcome().isFinal()))
                    .forEach(table -> new TableFlow(state, run, table).failed(problem, attempt));
        } else if (isReady(changed)) {
            commitIfAllReady();
        }
    }

    /** One that has nothing new ends by itself, or waits for the log. */
    private static boolean isReady(TableRun table) {
        return table.phase() instanceof Phase.Staged
                || table.status() == Status.SUCCEEDED
                || table.phase() instanceof Phase.Following;
    }

    private void commitIfAllReady() {
        // The last member is the most likely not to have started.
        for (int position = members.size() - 1; position >= 0; position--) {
            if (!isReady(table(members.get(position)))) {
                return;
            }
        }
        List<TableRun> staged =
                tables().filter(table -> table.phase() instanceof Phase.Staged).toList();
        if (staged.isEmpty()) {
            return;
        }
        List<StagedLoad> loads = staged.stream()
                .map(table -> (Phase.Staged) table.phase())
                .map(phase -> new StagedLoad(phase.load(), phase.splits()))
                .toList();
        state.tasks()
                .add(
                        new TableKey(run.id(), staged.get(0).index()),
                        new Task.CommitGroup(run.destination().endpoint(), Packed.of(loads)));
        staged.forEach(table -> new TableFlow(state, run, table).awaitCommit());
    }

    void committed(List<Outcome> outcomes) {
        Iterator<Outcome> next = outcomes.iterator();
        tables().filter(table -> table.phase() instanceof Phase.Committing)
                .forEach(table -> new TableFlow(state, run, table).completed(new Result.Committed(next.next())));
    }
}
