package io.lakeferry.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.MariadbGtidEventData;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.text.MultipleParsingExceptions;
import io.debezium.text.ParsingException;
import io.lakeferry.core.Json;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.type.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the events of the followed tables, each from its own position, and adds {@link Signals}. Debezium gets to know
 * a table at that position, by a statement that is made up from the columns that it had then.
 */
final class BinlogEvents {
    private static final Set<EventType> HIDING = Set.of(
            EventType.INCIDENT,
            EventType.TRANSACTION_PAYLOAD,
            EventType.EXECUTE_LOAD_QUERY,
            EventType.PARTIAL_UPDATE_ROWS_EVENT);

    private final Map<TableName, LogPosition> waiting;
    private final Set<TableName> followed = new HashSet<>();
    private final Set<TableName> written = new HashSet<>();
    private final Map<Long, TableName> mapped = new HashMap<>();
    private Consumer<Event> debezium = event -> {};
    private @Nullable Tables schema;
    private @Nullable DdlParser parser;

    private Binlog place;
    private long milliseconds = System.currentTimeMillis();
    private boolean started;
    private boolean inTransaction;

    BinlogEvents(Binlog start, Map<TableName, LogPosition> tables) {
        this.place = start;
        this.waiting = new HashMap<>(tables);
    }

    void sendTo(Consumer<Event> listeners) {
        debezium = listeners;
    }

    /** Debezium's, which it changes in this same thread. */
    void useSchema(Tables tables, DdlParser ddlParser) {
        schema = tables;
        parser = ddlParser;
    }

    /** Whether the rows under a table's number in the log are wanted. */
    boolean follows(long tableId) {
        return followed.contains(mapped.get(tableId));
    }

    void accept(Event event) {
        EventHeaderV4 header = event.getHeader();
        if (!started) {
            started = true;
            // Debezium takes its time from the event before.
            send(EventType.UNKNOWN, null);
            introduce(Signals.TABLE, Signals.COLUMNS);
            send(EventType.TABLE_MAP, Signals.map());
            introduceDue();
        }
        EventData data = EventDeserializer.EventDataWrapper.internal(event.getData());
        if (data instanceof RotateEventData rotation) {
            place = new Binlog(rotation.getBinlogFilename(), rotation.getBinlogPosition());
            mapped.clear();
            return;
        }
        // Those that the server makes up for a replica have no place in the log.
        if (header.getNextPosition() == 0
                || header.getTimestamp() == 0
                || header.getEventType() == EventType.HEARTBEAT) {
            return;
        }
        place = place.movedTo(header.getNextPosition());
        milliseconds = header.getTimestamp();
        boolean isBoundary = handle(event, data);
        if (isBoundary && !inTransaction) {
            written.clear();
            send(EventType.WRITE_ROWS, Signals.commit(place.at(), milliseconds));
            introduceDue();
        }
    }

    /** Returns false for an event that belongs with the next. */
    private boolean handle(Event event, @Nullable EventData data) {
        EventType type = event.getHeader().getEventType();
        if (data instanceof MariadbGtidEventData start) {
            inTransaction = (start.getFlags() & MariadbGtidEventData.FL_STANDALONE) == 0;
        } else if (data instanceof TableMapEventData map) {
            map(event, map);
        } else if (EventType.isRowMutation(type)) {
            rows(event, data);
        } else if (data instanceof QueryEventData query) {
            statement(event, query);
        } else if (type == EventType.XID || type == EventType.XA_PREPARE) {
            inTransaction = false;
        } else if (HIDING.contains(type) || (inTransaction && type == EventType.UNKNOWN)) {
            List.copyOf(followed)
                    .forEach(table ->
                            giveUp(table, "the binary log has an incident, or rows that are compressed or partial"));
        }
        return !type.name().endsWith("GTID");
    }

    private void map(Event event, TableMapEventData map) {
        TableName table = new TableName(map.getDatabase(), map.getTable());
        mapped.put(map.getTableId(), table);
        written.add(table);
        if (followed.contains(table) && columns(table).size() != map.getColumnTypes().length) {
            giveUp(table, "the table's columns changed");
        } else if (followed.contains(table)) {
            debezium.accept(event);
        }
    }

    private void rows(Event event, @Nullable EventData data) {
        if (data instanceof WriteRowsEventData rows) {
            rows(event, rows.getTableId(), rows.getIncludedColumns().cardinality());
        } else if (data instanceof DeleteRowsEventData rows) {
            rows(event, rows.getTableId(), rows.getIncludedColumns().cardinality());
        } else if (data instanceof UpdateRowsEventData rows) {
            rows(
                    event,
                    rows.getTableId(),
                    Math.min(
                            rows.getIncludedColumns().cardinality(),
                            rows.getIncludedColumnsBeforeUpdate().cardinality()));
        }
    }

    private void rows(Event event, long tableId, int columns) {
        TableName table = requireNonNull(mapped.get(tableId));
        if (columns == columns(table).size()) {
            debezium.accept(event);
        } else {
            giveUp(table, "a session logged partial rows");
        }
    }

    private void statement(Event event, QueryEventData query) {
        LoggedStatement statement = new LoggedStatement(query.getSql(), query.getDatabase());
        inTransaction = statement.begins() || (inTransaction && !statement.ends());
        for (TableName table : statement.begins() ? List.<TableName>of() : List.copyOf(followed)) {
            switch (statement.effectOn(table, written.contains(table))) {
                case NONE -> {}
                case TRUNCATES -> send("TRUNCATE TABLE " + MySqlDialect.SQL.table(table));
                case ALTERS -> alter(event, query, table);
                case HIDES ->
                    giveUp(
                            table,
                            "the table was replaced, or written by a statement that has no rows in the binary log");
            }
        }
    }

    private void alter(Event event, QueryEventData query, TableName table) {
        List<String> before = columns(table);
        try {
            requireNonNull(parser).setCurrentSchema(query.getDatabase());
            parser.parse(query.getSql(), requireNonNull(schema).clone());
        } catch (ParsingException | MultipleParsingExceptions e) {
            giveUp(table, "the table was altered by a statement that Lakeferry cannot follow");
            return;
        }
        debezium.accept(event);
        Table altered = schema.forTable(id(table));
        if (altered == null) {
            giveUp(table, "the table was renamed");
            return;
        }
        List<String> after = columns(table);
        boolean mayRename = !after.containsAll(before);
        before.stream()
                .filter(name -> !after.contains(name))
                .forEach(name -> send(
                        EventType.WRITE_ROWS,
                        Signals.hidden(table, name, "column " + name + " was dropped and added")));
        altered.columns().stream()
                .filter(column -> !before.contains(column.name()))
                .filter(column -> mayRename
                        || !column.isOptional()
                        || column.isGenerated()
                        || column.defaultValueExpression().isPresent())
                .forEach(column -> send(
                        EventType.WRITE_ROWS,
                        Signals.hidden(
                                table,
                                column.name(),
                                "column " + column.name() + " was added with a default, or renamed")));
        send(EventType.WRITE_ROWS, Signals.redefined(table, Json.toText(after)));
    }

    private static TableId id(TableName table) {
        return new TableId(table.schema(), null, table.name());
    }

    private List<String> columns(TableName table) {
        return requireNonNull(schema).forTable(id(table)).retrieveColumnNames();
    }

    private void giveUp(TableName table, String reason) {
        followed.remove(table);
        send(EventType.WRITE_ROWS, Signals.hidden(table, null, reason));
    }

    private void introduceDue() {
        if (waiting.isEmpty()) {
            return;
        }
        String at = place.at();
        for (TableName table : List.copyOf(waiting.keySet())) {
            LogPosition position = requireNonNull(waiting.get(table));
            if (position.at().compareTo(at) <= 0) {
                introduce(table, List.of(Json.parse(requireNonNull(position.definition()), String[].class)));
                waiting.remove(table);
                followed.add(table);
            }
        }
    }

    /** The types do not matter, as no value is converted. */
    private void introduce(TableName table, List<String> columns) {
        send(columns.stream()
                .map(name -> MySqlDialect.SQL.identifier(name) + " BLOB")
                .collect(joining(", ", "CREATE TABLE " + MySqlDialect.SQL.table(table) + " (", ")")));
    }

    private void send(String statement) {
        QueryEventData query = new QueryEventData();
        query.setDatabase("");
        query.setSql(statement);
        send(EventType.QUERY, query);
    }

    private void send(EventType type, @Nullable EventData data) {
        EventHeaderV4 header = new EventHeaderV4();
        header.setEventType(type);
        header.setTimestamp(milliseconds);
        debezium.accept(new Event(header, data));
    }
}
