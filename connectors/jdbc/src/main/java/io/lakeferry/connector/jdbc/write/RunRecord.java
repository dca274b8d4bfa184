package io.lakeferry.connector.jdbc.write;

import io.lakeferry.connector.jdbc.OwnTables;
import io.lakeferry.core.Json;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tables that a job's runs have left uncopied, in whichever progress table the login may write. */
final class RunRecord {
    private final Session session;
    private final String job;
    private final String key;
    private final List<ProgressTable> tables;

    RunRecord(Session session, String job) throws SQLException {
        this.session = session;
        this.job = job;
        this.key = Json.digest(List.of("job", job));
        this.tables = session.named(OwnTables.PROGRESS).stream()
                .map(entry -> new ProgressTable(session, entry.name().schema()))
                .toList();
    }

    private Optional<ProgressTable> holder() throws SQLException {
        for (ProgressTable table : tables) {
            try {
                if (table.read(key).isPresent()) {
                    return Optional.of(table);
                }
            } catch (SQLException anotherLogins) {
                session.connection().rollback();
            }
        }
        return Optional.empty();
    }

    Optional<List<String>> read() throws SQLException {
        Optional<ProgressTable> holder = holder();
        return holder.isEmpty()
                ? Optional.empty()
                : holder.get().read(key).map(json -> List.of(Json.parse(json, String[].class)));
    }

    void write(@Nullable List<String> failed) throws SQLException {
        Optional<ProgressTable> holder = holder();
        if (holder.isPresent()) {
            write(holder.get(), failed == null ? "" : Json.toText(failed));
        } else if (failed != null) {
            for (ProgressTable table : tables) {
                try {
                    write(table, Json.toText(failed));
                    return;
                } catch (SQLException anotherLogins) {
                    session.connection().rollback();
                }
            }
            write(new ProgressTable(session, session.findSchema(null).orElseThrow()), Json.toText(failed));
        }
    }

    private void write(ProgressTable table, String document) throws SQLException {
        table.ensureRow(key, "job " + job);
        table.write(key, document);
        session.connection().commit();
    }
}
