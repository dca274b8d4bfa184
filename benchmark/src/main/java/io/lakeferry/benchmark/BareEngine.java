package io.lakeferry.benchmark;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.lakeferry.fixture.Postgres;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's engine with its own conversions, which counts the changes of a slot and throws them away. */
final class BareEngine {
    private BareEngine() {}

    static void drain(Postgres database, String slot, long changes) throws IOException, InterruptedException {
        URI url = URI.create(database.url().substring("jdbc:".length()));
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "name",
                "bare",
                "topic.prefix",
                "bare",
                "connector.class",
                "io.debezium.connector.postgresql.PostgresConnector",
                "offset.storage",
                "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "snapshot.mode",
                "no_data",
                "plugin.name",
                "pgoutput",
                "slot.name",
                slot,
                "publication.name",
                "lakeferry",
                "publication.autocreate.mode",
                "disabled",
                "tombstones.on.delete",
                "false"));
        settings.putAll(Map.of(
                "database.hostname",
                url.getHost(),
                "database.port",
                Integer.toString(url.getPort()),
                "database.dbname",
                url.getPath().substring(1),
                "database.user",
                Postgres.USER,
                "database.password",
                Postgres.PASSWORD,
                "poll.interval.ms",
                "20",
                "extended.headers.enabled",
                "false"));
        CountDownLatch drained = new CountDownLatch(1);
        AtomicLong seen = new AtomicLong();
        try (DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine = DebeziumEngine.create(Connect.class)
                .using(settings)
                .using((success, message, failure) -> drained.countDown())
                .notifying((events, committer) -> {
                    if (seen.addAndGet(events.stream()
                                    .filter(event -> !event.value().topic().endsWith(".message"))
                                    .count())
                            >= changes) {
                        drained.countDown();
                    }
                })
                .build()) {
            new Thread(engine).start();
            drained.await();
        }
        Arena.require(seen.get() == changes, seen + " changes in the bare engine");
    }
}
