package io.lakeferry.job;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.Json;
import io.lakeferry.messaging.Bus;
import io.lakeferry.messaging.Pulse;
import io.lakeferry.messaging.protocol.Report;
import io.lakeferry.server.access.FirstToken;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Blocking;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Connects the coordinator to Kafka. A record is acknowledged only after its effects are in the database. */
@Singleton
class JobChannels {
    private static final Logger LOG = Logger.getLogger(JobChannels.class);

    private final Coordinator coordinator;
    private final Pulse ticks = new Pulse();

    @Inject
    JobChannels(Coordinator coordinator) {
        this.coordinator = coordinator;
    }

    void start(@Observes StartupEvent event, Bus bus, JobFolder folder, FirstToken firstToken) {
        folder.load();
        firstToken.ensure();
        ticks.start(bus, Leases.TICK, Report.Tick::new);
    }

    void stop(@Observes ShutdownEvent event) {
        ticks.close();
    }

    @Incoming("run-commands")
    @Blocking
    void onCommands(ConsumerRecords<String, byte[]> records) {
        List<byte[]> commands = new ArrayList<>();
        records.forEach(record -> commands.add(requireNonNullElse(record.value(), new byte[0])));
        coordinator.onCommands(commands);
    }

    @Incoming("control")
    @Blocking
    void onReports(ConsumerRecords<String, byte[]> records) {
        List<Coordinator.TimedReport> reports = new ArrayList<>();
        for (ConsumerRecord<String, byte[]> record : records) {
            try {
                reports.add(new Coordinator.TimedReport(Json.parse(record.value(), Report.class), record.timestamp()));
            } catch (UncheckedIOException | IllegalArgumentException e) {
                LOG.errorf(
                        "Skipped the record at offset %d of %s; do all services run the same release?",
                        record.offset(), record.topic());
            }
        }
        coordinator.onReports(reports);
    }
}
