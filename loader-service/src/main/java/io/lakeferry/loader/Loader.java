package io.lakeferry.loader;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.plan.TablePlanner;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Start;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.KafkaSettings;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.messaging.Worker;
import io.lakeferry.messaging.protocol.Frame;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Role;
import io.lakeferry.messaging.protocol.SealedEndpoint;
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
    private final Secrets secrets;
    private final Receivers receivers;

    @Inject
    Loader(Bus bus, KafkaSettings kafka, Secrets secrets) {
        this.worker = new Worker(Role.LOADER, kafka.lane(), bus);
        this.secrets = secrets;
        this.receivers = new Receivers(worker, bus, this::open);
    }

    void start(@Observes StartupEvent event, LoaderSettings settings) {
        worker.start(settings.slots(), STREAMS);
    }

    void stop(@Observes ShutdownEvent event) {
        worker.close();
    }

    @Incoming("load-tasks")
    @NonBlocking
    void onOrder(ConsumerRecord<String, byte[]> record) {
        var unused = worker.receive(
                record.key(), record.value(), (assignment, work) -> run((Task.ForLoader) assignment.task()));
    }

    @Incoming("row-batches")
    @NonBlocking
    void onFrame(ConsumerRecord<String, byte[]> record) {
        if (worker.address().name().equals(record.key())) {
            Frame.parse(record.value()).ifPresent(receivers::accept);
        }
    }

    private Result run(Task.ForLoader task) {
        Destination destination = open(task.destination());
        if (task instanceof Task.InspectTable inspect) {
            return new Result.Inspected(destination.inspect(inspect.table(), inspect.settings()));
        }
        if (task instanceof Task.FindPositions survey) {
            return findPositions(destination, survey);
        }
        if (task instanceof Task.CommitLoad commit) {
            return new Result.Committed(destination.commit(commit.load(), commit.splits()));
        }
        if (task instanceof Task.AbortLoad abort) {
            receivers.stop(abort.load());
            destination.abort(abort.load());
        } else {
            destination.checkWritable();
        }
        return new Result.Done();
    }

    private static Result findPositions(Destination destination, Task.FindPositions task) {
        Map<Integer, ReadRequest> requests = new HashMap<>();
        task.tables().forEach((index, copy) -> {
            try {
                ReadRequest request = new TablePlanner(
                                task.job(), copy, destination.inspect(copy.to(), copy.settings()), null)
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

    private Destination open(SealedEndpoint destination) {
        return DestinationConnector.find(secrets.open(destination));
    }
}
