package io.lakeferry.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeferry.contract.LogContract;
import io.lakeferry.contract.TypeCase;
import io.lakeferry.fixture.Capture;
import io.lakeferry.fixture.SqlServer;
import io.lakeferry.fixture.TestDatabase;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("io.lakeferry.fixture.Capture#isAvailable")
class SqlServerCaptureIT extends LogContract {
    private static final String UNREADABLE = "cannot be taken from the log exactly";

    private SqlServer database;
    private Capture capture;
    private boolean renewed;

    @Override
    protected TestDatabase newSource() {
        database = SqlServer.newDatabase();
        capture = new Capture(database);
        return database;
    }

    @Override
    protected void enable(String table) {
        capture.enable(table);
    }

    @Override
    protected void altered() {
        if (renewed) {
            capture.retype("n", "bigint");
        } else {
            capture.renew("subject");
        }
        renewed = true;
    }

    @Override
    protected void loseLog() {
        capture.clean();
    }

    @Override
    protected boolean allowsTruncation() {
        return false;
    }

    @Override
    protected List<TypeCase> types() {
        return Stream.concat(
                        TypeCase.load("sqlserver.txt").stream()
                                .filter(type -> !type.sourceType().equals("sql_variant")
                                        && !type.literal().contains("1582")),
                        Stream.of(new TypeCase(
                                "datetimeoffset", "'0001-01-01 00:00:00 +00:00'", "timestamp", "0001-01-01T00:00:00Z")))
                .toList();
    }

    @Override
    protected List<TypeCase> refusedValues() {
        Stream<TypeCase> dates = Stream.of("date", "datetime2", "datetimeoffset")
                .map(type -> new TypeCase(type, "'1582-10-10'", "", UNREADABLE));
        TypeCase halfAPair = new TypeCase("nvarchar(5)", "CAST(0x00D8 AS nvarchar(5))", "", UNREADABLE);
        return (database.isBabelfish() ? dates : Stream.concat(dates, Stream.of(halfAPair))).toList();
    }

    /** Babelfish's catalogue has a name in lower case in one place and as typed in another, and it misreads doubled quotes and brackets. */
    @Override
    protected List<String> awkwardNames() {
        return super.awkwardNames().stream()
                .filter(name -> !database.isBabelfish() || !name.matches(".*[]\"].*"))
                .map(name -> database.isBabelfish() ? name.toLowerCase(Locale.ROOT) : name)
                .filter(name -> !name.matches(".*[\\[\\\\].*"))
                .toList();
    }

    @Test
    void aNameThatWouldActAsAPatternIsRefused() {
        job.entry("from: '\"a[b\"', read: cdc").sql("CREATE TABLE \"a[b\" (id integer NOT NULL PRIMARY KEY)");

        assertThat(job.refusal()).contains("its name has a [ or a backslash");
    }

    @Test
    void aNameWithAnUnderscoreGetsNoColumnOfTheTablesThatItMatches() {
        job.entry("from: a_b, read: cdc")
                .sql(
                        "CREATE TABLE a_b (id integer NOT NULL PRIMARY KEY, n integer, name varchar(9))",
                        "CREATE TABLE axb (other integer, name date NOT NULL, n varchar(3) DEFAULT 'x', id float)");
        enable("a_b");
        job.run();
        job.sql("INSERT INTO a_b VALUES (1, NULL, 'a'), (2, 7, NULL)").run();
        assertThat(job.rows()).containsExactly("1 <null> a", "2 7 <null>");
    }

    @Test
    void whatTheDbaMustRunIsSpelledOut() {
        job.entry("read: cdc").sql(TABLE);
        assertThat(job.refusal())
                .contains(
                        "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'subject', @role_name = NULL;");

        load("").sql("ALTER TABLE subject ADD n integer", "ALTER TABLE subject ADD twice AS (2 * id) PERSISTED");
        assertThat(job.refusal())
                .contains(
                        "lacks the columns n, twice",
                        "@capture_instance = N'dbo_subject_",
                        "NULL for computed columns: twice");
    }
}
