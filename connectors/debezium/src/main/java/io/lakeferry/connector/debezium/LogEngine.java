package io.lakeferry.connector.debezium;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.lakeferry.connector.jdbc.Database;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One running Debezium engine, for any vendor. It stores nothing, and acknowledges only what it is told to. */
public final class LogEngine implements AutoCloseable {
    private final Database database;
    private final RecordReader reader;
    private final DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine;
    private final CompletableFuture<Void> startedOrEnded = new CompletableFuture<>();
    private final AtomicReference<@Nullable Map<String, Object>> toAcknowledge = new AtomicReference<>();
    private volatile boolean closing;

    /** Returns at once; a failure to start goes to the reader's listener, as any other does. */
    public LogEngine(Database database, EngineSettings settings, RecordReader reader) {
        this.database = database;
        this.reader = reader;
        this.engine = DebeziumEngine.create(Connect.class)
                .using(settings.properties())
                .using(LogEngine.class.getClassLoader())
                .using(new DebeziumEngine.ConnectorCallback() {
                    @Override
                    public void pollingStarted() {
                        startedOrEnded.complete(null);
                    }
                })
                .using((success, message, failure) -> ended(failure))
                .notifying(this::handle)
                .build();
        Thread thread = new Thread(engine, settings.name());
        thread.setDaemon(true);
        thread.start();
    }

    private void handle(
            List<ChangeEvent<SourceRecord, SourceRecord>> events,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        try {
            events.forEach(event -> reader.accept(event.value()));
        } catch (RuntimeException e) {
            if (!closing) {
                reader.listener.failed(Problem.of(e));
                throw e;
            }
        }
        Map<String, Object> offset = events.isEmpty() ? null : toAcknowledge.getAndSet(null);
        if (offset != null) {
            DebeziumEngine.Offsets offsets = committer.buildOffsets();
            offset.forEach(offsets::set);
            committer.markProcessed(events.get(0), offsets);
            committer.markBatchFinished();
        }
    }

    /** Takes effect after the next records. */
    public void acknowledge(Map<String, Object> offset) {
        toAcknowledge.set(offset);
    }

    private void ended(@Nullable Throwable failure) {
        startedOrEnded.complete(null);
        reader.listener.failed(explain(failure));
    }

    private Problem explain(@Nullable Throwable failure) {
        String last = "it ended";
        boolean passing = failure == null;
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof SQLException refusal) {
                return database.explain(refusal).problem();
            }
            if (link instanceof LakeferryException || link instanceof OutOfMemoryError) {
                return Problem.of(link);
            }
            passing |= link instanceof IOException;
            last = link.toString();
        }
        return (passing ? ErrorCode.SOURCE_UNREACHABLE : ErrorCode.SOURCE_REFUSED)
                .problem(
                        "the source's log could not be read",
                        "Check that the server is up, and run 'lakeferry validate'.")
                .withDetail(last)
                .rewrite(database.endpoint()::redact);
    }

    @Override
    public void close() {
        closing = true;
        // The engine refuses to stop while it starts.
        startedOrEnded.join();
        try {
            engine.close();
        } catch (IOException | IllegalStateException ignored) {
            // It has stopped by itself.
        }
    }
}
