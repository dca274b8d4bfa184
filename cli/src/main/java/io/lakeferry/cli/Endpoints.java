package io.lakeferry.cli;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.job.TableEntry;
import io.lakeferry.core.job.TableList;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TableListReader;
import io.lakeferry.core.plan.TableResolver;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Opens a job's two sides in this process, and says which one a failure is about. */
final class Endpoints {
    private Endpoints() {}

    static Source source(Job job) {
        return at(job.source().place(), () -> SourceConnector.find(job.source().resolve()));
    }

    static Destination destination(Job job) {
        return at(
                job.destination().place(),
                () -> DestinationConnector.find(job.destination().resolve()));
    }

    static List<TableCopy> tables(Job job, Source source) {
        return TableResolver.resolve(
                entries(job, source), at(job.source().place(), () -> source.catalogue(new Cancellation())));
    }

    private static List<TableEntry> entries(Job job, Source source) {
        TableList list = job.tablesFrom();
        if (list == null) {
            return job.tables();
        }
        try (Destination destination = destination(job)) {
            return list.entries(TableListReader.read(
                    list.side() == TableList.Side.SOURCE ? source : destination.asSource(), list, new Cancellation()));
        }
    }

    static void checkWritable(Job job, Destination destination) {
        try {
            destination.checkWritable();
        } catch (LakeferryException e) {
            throw e.problem().at(job.destination().place()).exception();
        }
    }

    static <T> T at(String place, Supplier<T> action) {
        try {
            return action.get();
        } catch (LakeferryException e) {
            throw e.problem().at(place).exception();
        }
    }

    /** Goes on after a table that fails, and returns the exit code. */
    static int forEachTable(List<TableCopy> tables, Consumer<TableCopy> action) {
        int exitCode = ExitCode.SUCCEEDED;
        for (TableCopy table : tables) {
            try {
                action.accept(table);
            } catch (LakeferryException e) {
                Output.ERROR.problem(e.problem().at(table.problemPlace()));
                exitCode = ExitCode.FAILED;
            }
        }
        return exitCode;
    }
}
