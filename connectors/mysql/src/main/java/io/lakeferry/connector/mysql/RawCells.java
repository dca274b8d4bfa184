package io.lakeferry.connector.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.DeleteRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.UpdateRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.WriteRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.lakeferry.core.source.Change;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/** Cuts the binary log's rows into the bytes that a {@link CellDecoder} takes: times and decimals as text, and the rest as they are. */
final class RawCells {
    private static final int TABLE_ID_BYTES = 6;

    private RawCells() {}

    /** @param wanted by the number of their table, the rows to decode; other events of rows have no data */
    static EventDeserializer deserializer(LongPredicate wanted) {
        Map<Long, TableMapEventData> maps = new HashMap<>();
        EventDeserializer events = new EventDeserializer();
        events.setEventDataDeserializer(EventType.TABLE_MAP, input -> {
            TableMapEventData map = new TableMapEventDataDeserializer().deserialize(input);
            maps.put(map.getTableId(), map);
            return map;
        });
        for (boolean extended : List.of(false, true)) {
            events.setEventDataDeserializer(
                    extended ? EventType.EXT_WRITE_ROWS : EventType.WRITE_ROWS,
                    only(
                            wanted,
                            new WriteRowsEventDataDeserializer(maps) {
                                @Override
                                protected Serializable deserializeCell(
                                        ColumnType type, int meta, int length, ByteArrayInputStream input)
                                        throws IOException {
                                    return cell(type, meta, length, input);
                                }
                            }.setMayContainExtraInformation(extended)));
            events.setEventDataDeserializer(
                    extended ? EventType.EXT_UPDATE_ROWS : EventType.UPDATE_ROWS,
                    only(
                            wanted,
                            new UpdateRowsEventDataDeserializer(maps) {
                                @Override
                                protected Serializable deserializeCell(
                                        ColumnType type, int meta, int length, ByteArrayInputStream input)
                                        throws IOException {
                                    return cell(type, meta, length, input);
                                }
                            }.setMayContainExtraInformation(extended)));
            events.setEventDataDeserializer(
                    extended ? EventType.EXT_DELETE_ROWS : EventType.DELETE_ROWS,
                    only(
                            wanted,
                            new DeleteRowsEventDataDeserializer(maps) {
                                @Override
                                protected Serializable deserializeCell(
                                        ColumnType type, int meta, int length, ByteArrayInputStream input)
                                        throws IOException {
                                    return cell(type, meta, length, input);
                                }
                            }.setMayContainExtraInformation(extended)));
        }
        return events;
    }

    private static EventDataDeserializer<EventData> only(LongPredicate wanted, EventDataDeserializer<?> rows) {
        return input -> {
            byte[] body = input.read(input.available());
            return wanted.test(new ByteArrayInputStream(body).readLong(TABLE_ID_BYTES))
                    ? rows.deserialize(new ByteArrayInputStream(body))
                    : null;
        };
    }

    private static byte[] cell(ColumnType type, int meta, int length, ByteArrayInputStream input) throws IOException {
        return switch (type) {
            case TINY, YEAR -> input.read(1);
            case SHORT -> input.read(2);
            case INT24 -> input.read(3);
            case LONG, FLOAT -> input.read(4);
            case LONGLONG, DOUBLE -> input.read(8);
            case ENUM, SET -> input.read(length);
            case BIT -> input.read((meta >> 8) + ((meta & 0xFF) == 0 ? 0 : 1));
            case STRING -> input.read(input.readInteger(length < 256 ? 1 : 2));
            case VARCHAR, VAR_STRING -> input.read(input.readInteger(meta < 256 ? 1 : 2));
            case BLOB, GEOMETRY, JSON, VECTOR -> input.read(input.readInteger(meta));
            case NEWDECIMAL ->
                ascii(AbstractRowsEventDataDeserializer.asBigDecimal(
                                meta & 0xFF, meta >> 8, input.read(decimalBytes(meta & 0xFF, meta >> 8)))
                        .toPlainString());
            case DATE -> ascii(PackedTimes.date(input.readInteger(3)));
            case DATETIME_V2 -> ascii(PackedTimes.dateTime(input.read(5 + (meta + 1) / 2), meta));
            case TIMESTAMP_V2 -> ascii(PackedTimes.timestamp(input.read(4 + (meta + 1) / 2), meta));
            case TIME_V2 -> ascii(PackedTimes.time(input.read(3 + (meta + 1) / 2), meta));
            // The forms of before MySQL 5.6 get this far only in a column that is not copied.
            case TIME, TIMESTAMP, DATETIME -> {
                input.read(type == ColumnType.TIME ? 3 : type == ColumnType.TIMESTAMP ? 4 : 8);
                yield Change.UNREADABLE;
            }
            default -> throw new IOException("the binary log has a column of the type " + type);
        };
    }

    /** Four bytes for nine digits, on each side of the point. */
    private static int decimalBytes(int precision, int scale) {
        return IntStream.of(precision - scale, scale)
                .map(digits -> digits / 9 * 4 + (digits % 9 + 1) / 2)
                .sum();
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }
}
