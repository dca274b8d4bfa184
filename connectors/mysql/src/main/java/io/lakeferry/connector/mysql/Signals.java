package io.lakeferry.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import io.lakeferry.core.source.LogListener;
import io.lakeferry.core.type.TableName;
import java.io.Serializable;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the tap has to tell a listener. It goes as rows of a table that does not exist, and so keeps its place among the changes. */
final class Signals {
    static final TableName TABLE = new TableName("lakeferry signals", "signal");
    static final List<String> COLUMNS = List.of("kind", "a", "b", "c", "d");

    /** The server's ids have 48 bits. */
    private static final long TABLE_ID = 1L << 50;

    private enum Kind {
        COMMIT,
        HIDDEN,
        REDEFINED
    }

    private Signals() {}

    static TableMapEventData map() {
        TableMapEventData map = new TableMapEventData();
        map.setTableId(TABLE_ID);
        map.setDatabase(TABLE.schema());
        map.setTable(TABLE.name());
        return map;
    }

    static WriteRowsEventData commit(String at, long milliseconds) {
        return row(Kind.COMMIT, at, Long.toString(milliseconds), null, null);
    }

    static WriteRowsEventData hidden(TableName table, @Nullable String column, String reason) {
        return row(Kind.HIDDEN, table.schema(), table.name(), column, reason);
    }

    static WriteRowsEventData redefined(TableName table, String definition) {
        return row(Kind.REDEFINED, table.schema(), table.name(), definition, null);
    }

    private static WriteRowsEventData row(Kind kind, @Nullable String... values) {
        WriteRowsEventData data = new WriteRowsEventData();
        data.setTableId(TABLE_ID);
        data.setIncludedColumns(BitSet.valueOf(new long[] {(1L << COLUMNS.size()) - 1}));
        data.setRows(List.<Serializable[]>of(Stream.concat(Stream.of(kind.name()), Stream.of(values))
                .map(text -> text == null ? null : text.getBytes(UTF_8))
                .toArray(Serializable[]::new)));
        return data;
    }

    static void deliver(byte[][] row, LogListener listener) {
        IntFunction<String> text = index -> new String(row[index], UTF_8);
        switch (Kind.valueOf(text.apply(0))) {
            case COMMIT -> listener.commit(text.apply(1), Instant.ofEpochMilli(Long.parseLong(text.apply(2))), 0);
            case HIDDEN ->
                listener.hidden(
                        new TableName(text.apply(1), text.apply(2)),
                        row[3] == null ? null : text.apply(3),
                        text.apply(4));
            case REDEFINED -> listener.redefined(new TableName(text.apply(1), text.apply(2)), text.apply(3));
        }
    }
}
