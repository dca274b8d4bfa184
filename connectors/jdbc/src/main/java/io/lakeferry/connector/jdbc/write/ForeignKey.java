package io.lakeferry.connector.jdbc.write;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.lakeferry.connector.jdbc.Statements;
import io.lakeferry.core.type.TableName;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;

record ForeignKey(TableName child, List<String> childColumns, TableName parent, List<String> parentColumns) {
    private record Pair(String id, TableName child, String childColumn, TableName parent, String parentColumn) {}

    /** All that the login can see. */
    static List<ForeignKey> all(Session session) throws SQLException {
        return Statements.list(
                        session.connection(),
                        session.dialect().foreignKeysQuery(),
                        row -> new Pair(
                                row.getString(1),
                                new TableName(row.getString(2), row.getString(3)),
                                row.getString(4),
                                new TableName(row.getString(5), row.getString(6)),
                                row.getString(7)))
                .stream()
                .collect(groupingBy(pair -> List.of(pair.id(), pair.child()), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(pairs -> new ForeignKey(
                        pairs.get(0).child(),
                        pairs.stream().map(Pair::childColumn).toList(),
                        pairs.get(0).parent(),
                        pairs.stream().map(Pair::parentColumn).toList()))
                .toList();
    }
}
