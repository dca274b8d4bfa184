package io.lakeferry.connector.jdbc.write;

import static java.util.Objects.requireNonNull;

import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.StagedLoad;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.type.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The one transaction that applies the loads of linked tables, or of one table, and stores their positions. */
final class SqlCommit {
    private interface Step {
        void take(TableCommit table) throws SQLException;
    }

    private final Session session;
    private final List<TableCommit> tables = new ArrayList<>();

    SqlCommit(Session session, List<StagedLoad> loads) throws SQLException {
        this.session = session;
        for (StagedLoad load : loads) {
            tables.add(new TableCommit(session, load));
        }
    }

    List<Outcome> run(Database.Work<Links> findLinks) throws SQLException {
        List<Outcome> earlier = lock();
        if (!earlier.isEmpty()) {
            return afterCommit(earlier);
        }
        Links links = tables.stream().anyMatch(TableCommit::mayBeLinked)
                ? findLinks.run(session.connection())
                : new Links(List.of());
        each(tables, table -> table.prepare(links));
        earlier = session.dialect().hasTransactionalDdl() ? List.of() : relock();
        if (!earlier.isEmpty()) {
            return afterCommit(earlier);
        }
        each(tables, TableCommit::countAdopted);
        apply(links);
        if (tables.size() == 1 && tables.get(0).isNeedless()) {
            return List.of(tables.get(0).outcome(false));
        }
        each(tables, TableCommit::record);
        session.connection().commit();
        each(tables, TableCommit::publish);
        return afterCommit(tables.stream().map(table -> table.outcome(true)).toList());
    }

    /** In one order, so that rivals cannot wait for each other. Returns the outcomes if the commit has been made. */
    private List<Outcome> lock() throws SQLException {
        Map<TableCommit, Outcome> outcomes = new HashMap<>();
        each(
                tables.stream()
                        .sorted(Comparator.comparing(table -> table.name().toString()))
                        .toList(),
                table -> table.lock().ifPresent(outcome -> outcomes.put(table, outcome)));
        return outcomes.isEmpty()
                ? List.of()
                : tables.stream()
                        .map(table -> requireNonNull(outcomes.get(table)))
                        .toList();
    }

    /** Preparing may have ended the transaction, and its locks. */
    private List<Outcome> relock() throws SQLException {
        session.connection().commit();
        return lock();
    }

    private void apply(Links links) throws SQLException {
        Map<TableName, TableCommit> byName = new LinkedHashMap<>();
        tables.forEach(table -> byName.put(table.name(), table));
        List<TableCommit> parentsFirst = new ArrayList<>();
        for (TableName name : links.parentsFirst(
                byName.keySet(),
                key -> requireNonNull(byName.get(key.child())).write().canWait(key))) {
            TableCommit table = requireNonNull(byName.get(name));
            links.from(name).stream()
                    .filter(key -> byName.containsKey(key.parent()))
                    .forEach(table.write()::postpone);
            parentsFirst.add(byName.remove(name));
        }
        List<TableCommit> childrenFirst = new ArrayList<>(parentsFirst);
        Collections.reverse(childrenFirst);
        each(childrenFirst, table -> table.write().removeUnreferenced());
        each(parentsFirst, table -> table.write().write());
        each(parentsFirst, table -> table.write().completeKeys());
        each(childrenFirst, table -> table.write().removeRest());
    }

    /** Among several tables, a failure names its own. */
    private void each(List<TableCommit> some, Step step) throws SQLException {
        for (TableCommit table : some) {
            try {
                step.take(table);
            } catch (SQLException | LakeferryException e) {
                if (tables.size() == 1) {
                    throw e;
                }
                Problem problem = e instanceof SQLException failure
                        ? session.database().explain(failure).problem()
                        : Problem.of(e);
                throw problem.at("committing with " + table.jobsName()).exception();
            }
        }
    }

    private List<Outcome> afterCommit(List<Outcome> outcomes) {
        try {
            session.connection().rollback();
            for (TableCommit table : tables) {
                StagingTables.dropOvertaken(session, table.name());
            }
        } catch (SQLException ignored) {
            // The commit stands, and the next one drops what is left.
        }
        return outcomes;
    }
}
