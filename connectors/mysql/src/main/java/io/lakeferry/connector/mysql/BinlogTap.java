package io.lakeferry.connector.mysql;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.source.LogListener;
import java.util.EventListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** The client that Debezium connects, with our decoding, and with {@link BinlogEvents} between the log and Debezium's listeners. */
final class BinlogTap extends BinaryLogClient {
    private final BinlogEvents events;
    private final List<EventListener> debezium = new CopyOnWriteArrayList<>();

    BinlogTap(String host, int port, String user, String password, BinlogEvents events, LogListener listener) {
        super(host, port, user, password);
        this.events = events;
        events.sendTo(event -> debezium.forEach(next -> next.onEvent(event)));
        super.setEventDeserializer(RawCells.deserializer(events::follows));
        AtomicBoolean broken = new AtomicBoolean();
        super.registerEventListener(event -> {
            try {
                if (!broken.get()) {
                    events.accept(event);
                }
            } catch (RuntimeException e) {
                // The client would only log it, and go on.
                broken.set(true);
                listener.failed(Problem.of(e));
            }
        });
        registerLifecycleListener(new AbstractLifecycleListener() {
            @Override
            public void onEventDeserializationFailure(BinaryLogClient client, Exception failure) {
                broken.set(true);
            }

            @Override
            public void onDisconnect(BinaryLogClient client) {
                listener.failed(ErrorCode.SOURCE_UNREACHABLE.problem(
                        "the source stopped sending its binary log", "Check that the server is up."));
            }
        });
    }

    BinlogEvents events() {
        return events;
    }

    @Override
    public void setEventDeserializer(EventDeserializer debeziums) {}

    @Override
    public void registerEventListener(EventListener listener) {
        debezium.add(listener);
    }
}
