package io.lakeferry.extractor;

import static java.util.Objects.requireNonNull;

import io.lakeferry.batches.BatchWriter;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.plan.RowShaper;
import io.lakeferry.core.plan.Sample;
import io.lakeferry.core.plan.TableListReader;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.KafkaBus;
import io.lakeferry.messaging.KafkaSettings;
import io.lakeferry.messaging.Secrets;
import io.lakeferry.messaging.Shared;
import io.lakeferry.messaging.Work;
import io.lakeferry.messaging.Worker;
import io.lakeferry.messaging.protocol.Address;
import io.lakeferry.messaging.protocol.Frame;
import io.lakeferry.messaging.protocol.InReader;
import io.lakeferry.messaging.protocol.Lease;
import io.lakeferry.messaging.protocol.Order;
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
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;

/** Lists and plans tables, follows logs, and reads splits and changes into row batches. */
@Singleton
class Extractor {
    private final Worker worker;
    private final Bus frames;
    private final Shared<Source> sources;
    private final LogReaders logs;
    private final Map<Lease, SplitSender> senders = new ConcurrentHashMap<>();

    @Inject
    Extractor(
            Bus bus,
            @Channel("frames") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) Emitter<byte[]> frames,
            KafkaSettings kafka,
            Secrets secrets) {
        this.worker = new Worker(Role.EXTRACTOR, kafka.lane(), bus);
        this.frames = new KafkaBus(frames, kafka);
        this.sources = new Shared<>(endpoint -> SourceConnector.find(secrets.open(endpoint)), Source::close);
        this.logs = new LogReaders(sources);
    }

    void start(@Observes StartupEvent event, ExtractorSettings settings) {
        worker.start(
                settings.slots()
                        .orElse(Math.max(4, Math.min(8, Runtime.getRuntime().availableProcessors()))),
                0,
                settings.pool());
    }

    void stop(@Observes ShutdownEvent event) {
        worker.close();
    }

    @Incoming("extract-tasks")
    @NonBlocking
    void onOrder(ConsumerRecord<String, byte[]> record) {
        worker.receive(record.key(), record.value(), this::run).ifPresent(feedback -> {
            SplitSender sender = senders.get(feedback.lease());
            if (sender != null) {
                sender.accept(feedback);
            }
        });
    }

    private Result run(Order.Assign assignment, Work work) {
        Task.ForExtractor task = (Task.ForExtractor) assignment.task();
        try (Shared.Loan<Source> loan = sources.borrow(task.source())) {
            if (task instanceof Task.ListTables list) {
                return new Result.Listed(loan.value().catalogue(list.patterns(), work.cancellation()));
            }
            if (task instanceof Task.ReadSourceList read) {
                return new Result.ListRead(TableListReader.read(loan.value(), read.list(), work.cancellation()));
            }
            if (task instanceof Task.BrowseTables) {
                return new Result.Browsed(
                        Packed.of(loan.value().catalogue(work.cancellation()).tables()));
            }
            if (task instanceof Task.SampleQuery sample) {
                return new Result.Sampled(Packed.of(
                        List.of(Sample.take(loan.value(), sample.query(), sample.rows(), work.cancellation()))));
            }
            if (task instanceof Task.SampleTables sample) {
                return new Result.Sampled(
                        Packed.of(Sample.ofTables(loan.value(), sample.tables(), sample.rows(), work.cancellation())));
            }
            if (task instanceof Task.ReleaseLog release) {
                release(loan.value(), release, work);
                return new Result.Done();
            }
            if (task instanceof Task.FindIdle survey) {
                return IdleSurvey.run(loan.value(), survey, work.cancellation());
            }
            if (task instanceof Task.FollowLog follow) {
                return logs.follow(loan.value(), follow, work);
            }
            if (task instanceof Task.CutLog cut) {
                return new Result.Cut(logs.get(cut.reader()).cut(cut.tables(), cut.committed(), work.cancellation()));
            }
            if (task instanceof Task.SettleLog settle) {
                return new Result.Settled(settle.settlement().carryOut(loan.value(), work.cancellation()));
            }
            if (task instanceof Task.PlanTable plan) {
                return plan(loan.value(), plan, work);
            }
            return read(loan.value(), (Task.ReadSplit) task, requireNonNull(assignment.loader()), work);
        }
    }

    private static void release(Source source, Task.ReleaseLog task, Work work) {
        ChangeLog log;
        try {
            log = source.log(task.settings());
        } catch (LakeferryException hasNone) {
            return;
        }
        log.release(work.cancellation());
    }

    private Result plan(Source source, Task.PlanTable task, Work work) {
        InReader from = task.from();
        Source.Planned planned = from == null
                ? source.plan(task.request(), task.readers(), work.cancellation())
                : logs.get(from.reader()).plan(from.table(), task.request(), task.readers(), work.cancellation());
        if (planned.plan().read().snapshot() != null) {
            Shared.Loan<Source> loan = sources.borrow(task.source());
            work.holdUntilRevoked(() -> {
                try (loan) {
                    planned.close();
                }
            });
        }
        return new Result.Planned(planned.plan());
    }

    private Result read(Source source, Task.ReadSplit task, Address loader, Work work) {
        SplitSender sender = new SplitSender(frames, loader, work.lease(), work.cancellation());
        senders.put(work.lease(), sender);
        Load load = task.target().load();
        InReader from = task.from();
        try (BatchWriter writer = new BatchWriter(load.batchColumns(), task.batchBytes(), sender, work::reportRows)) {
            sender.open(new Frame.Opening(worker.address(), task.target()));
            long rows = from != null
                    ? logs.get(from.reader()).read(from.table(), task.read(), load, writer, work.cancellation())
                    : source.read(
                            task.read(),
                            task.split(),
                            new RowShaper(task.read().columns(), load, writer),
                            work.cancellation());
            writer.finish();
            return new Result.SplitCopied(rows, sender.finish(rows));
        } finally {
            senders.remove(work.lease());
        }
    }
}
