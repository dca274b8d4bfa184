package io.lakeferry.job;

import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.job.TableList;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TableResolver;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.job.state.Run;
import io.lakeferry.job.state.Runs;
import io.lakeferry.job.state.State;
import io.lakeferry.job.state.TableKey;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Task;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the tables of a run: reads the job's list if it has one, asks the source for its names, and the destination for its links. */
final class ListingFlow {
    private final State state;
    private final Run run;
    private final TableKey key;
    private final Runs.Selection selection;

    ListingFlow(State state, Run run) {
        this.state = state;
        this.run = run;
        this.key = TableKey.ofRun(run.id());
        this.selection = state.runs().selection(run.id());
    }

    void start() {
        TableList list = selection.tablesFrom();
        if (list == null) {
            askSource(selection.entries());
        } else {
            state.tasks().add(key, readList(list, run.source(), run.destination()));
        }
        state.tasks().add(key, new Task.CheckDestination(run.destination().endpoint()));
    }

    static Task readList(TableList list, Run.Side source, Run.Side destination) {
        return list.side() == TableList.Side.SOURCE
                ? new Task.ReadSourceList(source.endpoint(), list)
                : new Task.ReadDestinationList(destination.endpoint(), list);
    }

    private void askSource(List<TableEntry> entries) {
        state.tasks().add(key, new Task.ListTables(run.source().endpoint(), TableResolver.patterns(entries)));
    }

    /** Empty until all is known. */
    Optional<List<TableCopy>> completed(Result result) {
        if (result instanceof Result.ListRead) {
            askSource(entries());
        }
        if (state.tasks().anyOpen(key)) {
            return Optional.empty();
        }
        Catalogue catalogue =
                state.tasks().results(key, Result.Listed.class).get(0).catalogue();
        List<TableCopy> copies = choose(TableResolver.resolve(entries(), catalogue));
        if (result instanceof Result.Groups groups) {
            run.setGroups(groups.indexes());
        } else if (copies.size() > 1
                && !state.tasks().results(key, Result.HasLinks.class).isEmpty()) {
            state.runs().store(run);
            state.tasks()
                    .add(
                            key,
                            new Task.FindGroups(
                                    run.destination().endpoint(),
                                    copies.stream().map(TableCopy::to).toList()));
            return Optional.empty();
        }
        state.tasks().removeAll(key);
        return Optional.of(copies);
    }

    /** A command that names a table which the job lacks fails the run, unless that has other commands to answer. */
    private List<TableCopy> choose(List<TableCopy> copies) {
        if (run.keys().size() == 1) {
            return Commands.choose(copies, selection.tables());
        }
        Set<TableCopy> chosen = new HashSet<>();
        Map<String, LakeferryException> refused = new LinkedHashMap<>();
        for (String command : run.keys()) {
            try {
                chosen.addAll(Commands.choose(copies, state.runs().tablesOf(run.job(), command)));
            } catch (LakeferryException e) {
                refused.put(command, e);
            }
        }
        if (chosen.isEmpty()) {
            throw refused.values().iterator().next();
        }
        refused.forEach((command, refusal) -> {
            run.forget(command);
            state.outbox()
                    .add(new StatusEvent.CommandRejected(StatusEvent.VERSION, List.of(command), refusal.problem()));
        });
        return copies.stream().filter(chosen::contains).toList();
    }

    private List<TableEntry> entries() {
        TableList list = selection.tablesFrom();
        return list == null
                ? selection.entries()
                : list.entries(
                        state.tasks().results(key, Result.ListRead.class).get(0).rows());
    }
}
