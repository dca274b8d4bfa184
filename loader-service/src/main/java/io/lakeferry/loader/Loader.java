package io.lakeferry.loader;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.destination.StagedLoad;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.plan.Resets;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.plan.TableListReader;
import io.lakeferry.core.plan.TablePlanner;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Start;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.KafkaSettings;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.messaging.Shared;
import io.lakeferry.messaging.Work;
import io.lakeferry.messaging.Worker;
import io.lakeferry.messaging.protocol.Frame;
import io.lakeferry.messaging.protocol.Packed;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Role;
import io.lakeferry.messaging.protocol.Task;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Stages row batches, and inspects, commits and aborts tables. */
@Singleton
class Loader {
    /** With the window of each, this bounds the loader's memory and what row-batches must retain. */
    private static final int STREAMS = 16;

    private final Worker worker;
    private final Shared<Destination> destinations;
    private final Receivers receivers;

    @Inject
    Loader(Bus bus, KafkaSettings kafka, Secrets secrets) {
        this.worker = new Worker(Role.LOADER, kafka.lane(), bus);
        this.destinations =
                new Shared<>(endpoint -> DestinationConnector.find(secrets.open(endpoint)), Destination::close);
        this.receivers = new Receivers(worker, bus, destinations);
    }

    void start(@Observes StartupEvent event, LoaderSettings settings) {
        worker.start(settings.slots(), STREAMS, settings.pool());
    }

    void stop(@Observes ShutdownEvent event) {
        worker.close();
    }

    @Incoming("load-tasks")
    @NonBlocking
    void onOrder(ConsumerRecord<String, byte[]> record) {
        var unused = worker.receive(
                record.key(), record.value(), (assignment, work) -> run((Task.ForLoader) assignment.task(), work));
    }

    @Incoming("row-batches")
    @NonBlocking
    void onFrame(ConsumerRecord<String, byte[]> record) {
        if (worker.address().name().equals(record.key())) {
            Frame.parse(record.value()).ifPresent(receivers::accept);
        }
    }

    private Result run(Task.ForLoader task, Work work) {
        try (Shared.Loan<Destination> loan = destinations.borrow(task.destination())) {
            return run(loan.value(), task, work);
        }
    }

    private Result run(Destination destination, Task.ForLoader task, Work work) {
        if (task instanceof Task.ReadDestinationList read) {
            return new Result.ListRead(TableListReader.read(destination.asSource(), read.list(), work.cancellation()));
        }
        if (task instanceof Task.FindGroups find) {
            return new Result.Groups(destination.linkedGroups(find.tables()));
        }
        if (task instanceof Task.CommitGroup commit) {
            return new Result.GroupCommitted(
                    destination.commitTogether(commit.loads().unpack(StagedLoad[].class)));
        }
        if (task instanceof Task.InspectTable inspect) {
            return new Result.Inspected(destination.inspect(inspect.table(), inspect.settings()));
        }
        if (task instanceof Task.FindPositions survey) {
            return findPositions(destination, survey);
        }
        if (task instanceof Task.CommitLoad commit) {
            return new Result.Committed(destination.commit(commit.load(), commit.splits()));
        }
        if (task instanceof Task.ResetTables reset) {
            Resets.Report report =
                    Resets.carryOut(destination, reset.job(), reset.tables().unpack(TableCopy[].class), reset.choice());
            return new Result.WasReset(report.done(), Packed.of(report.tables()));
        }
        if (task instanceof Task.AbortLoad abort) {
            receivers.stop(abort.load());
            destination.abort(abort.load());
            return new Result.Done();
        }
        destination.checkWritable();
        return destination.hasLinks() ? new Result.HasLinks() : new Result.Done();
    }

    private static Result findPositions(Destination destination, Task.FindPositions task) {
        Map<Integer, ReadRequest> requests = new HashMap<>();
        task.tables().forEach((index, copy) -> {
            try {
                ReadRequest request = new TablePlanner(
                                task.job(), copy, destination.inspect(copy.to(), copy.settings()), null, null)
                        .request();
                if (request.start() instanceof Start.After after
                        && after.position().digest() != null) {
                    requests.put(index, request);
                }
            } catch (LakeferryException ignored) {
                // The table's own run will meet this again, and report it.
            }
        });
        return new Result.Positions(requests);
    }
}
