package io.lakeferry.benchmark;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import io.lakeferry.fixture.MariaDb;
import io.lakeferry.fixture.Postgres;
import io.lakeferry.fixture.SqlServer;
import io.lakeferry.fixture.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetProvider;
import org.postgresql.PGConnection;

/** What a server takes to store rows that lie ready in memory, sent by its bulk path on one connection for each core. */
final class BareLoad {
    private static final int SAMPLE_ROWS = 100_000;

    private interface Sender {
        void sendSample(Connection connection) throws SQLException, IOException;
    }

    private final TestDatabase destination;
    private final long rows;
    private final List<Sender> senders = new ArrayList<>();

    /** The first rows of the table are sent again and again. */
    BareLoad(Postgres source, String table, TestDatabase destination, long rows) throws SQLException, IOException {
        this.destination = destination;
        this.rows = rows;
        String sample = "SELECT * FROM " + table + " LIMIT " + SAMPLE_ROWS;
        try (Connection connection = source.connect()) {
            for (int core = 0; core < Arena.CORES; core++) {
                senders.add(
                        destination instanceof SqlServer
                                ? bulkCopy(connection, sample)
                                : destination instanceof MariaDb
                                        ? loadData(connection, sample)
                                        : binaryCopy(connection, sample));
            }
        }
    }

    private static byte[] exported(Connection source, String sample, String format) throws SQLException, IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        source.unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + sample + ") TO STDOUT (FORMAT " + format + ")", bytes);
        return bytes.toByteArray();
    }

    private static Sender binaryCopy(Connection source, String sample) throws SQLException, IOException {
        byte[] bytes = exported(source, sample, "binary");
        return connection -> connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY bare FROM STDIN (FORMAT binary)", new ByteArrayInputStream(bytes));
    }

    private static Sender loadData(Connection source, String sample) throws SQLException, IOException {
        byte[] bytes = exported(source, sample, "text");
        return connection -> {
            try (Statement statement = connection.createStatement()) {
                statement
                        .unwrap(org.mariadb.jdbc.Statement.class)
                        .setLocalInfileInputStream(new ByteArrayInputStream(bytes));
                statement.execute(
                        "LOAD DATA LOCAL INFILE 'rows' INTO TABLE bare CHARACTER SET utf8mb4 FIELDS TERMINATED BY X'09' LINES TERMINATED BY X'0A'");
            }
        };
    }

    private static Sender bulkCopy(Connection source, String sample) throws SQLException {
        CachedRowSet cached = RowSetProvider.newFactory().createCachedRowSet();
        cached.setCommand(sample);
        cached.execute(source);
        SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
        options.setTableLock(true);
        return connection -> {
            try (SQLServerBulkCopy copy = new SQLServerBulkCopy(connection)) {
                copy.setBulkCopyOptions(options);
                copy.setDestinationTableName("bare");
                cached.beforeFirst();
                copy.writeToServer(cached);
            }
        };
    }

    /** Makes an empty table with the columns of another. */
    void prepare(String model) {
        destination.execute(
                "DROP TABLE IF EXISTS bare",
                destination instanceof SqlServer
                        ? "SELECT TOP 0 * INTO bare FROM " + model
                        : "CREATE TABLE bare AS SELECT * FROM " + model + " LIMIT 0");
    }

    void load() {
        long samples = rows / SAMPLE_ROWS;
        IntStream.range(0, senders.size())
                .mapToObj(core -> CompletableFuture.runAsync(
                        () -> send(senders.get(core), (samples + core) / senders.size()),
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void send(Sender sender, long samples) {
        try (Connection connection = destination.connect()) {
            for (int sent = 0; sent < samples; sent++) {
                sender.sendSample(connection);
            }
        } catch (SQLException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** What an overwrite must do once the rows are staged, if no reader is to see it half done. */
    void replaceBy(String table) throws SQLException {
        try (Connection connection = destination.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("DELETE FROM bare");
            statement.execute("INSERT INTO bare SELECT * FROM " + table);
            connection.commit();
        }
    }

    void requireAllRows() {
        Arena.require(Long.parseLong(destination.value("SELECT count(*) FROM bare")) == rows, "the bare load");
    }
}
