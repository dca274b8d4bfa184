package io.lakeferry.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;
import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every source connector must do. A connector's test extends this and supplies a real database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class SourceContract {
    protected static final TableName TARGET = new TableName(null, "target");
    private static final SqlText SQL = new SqlText("\"");

    protected Path lake;
    protected Source source;
    protected DirectCopy copier;

    /** A database that keeps names in lower case as they are. */
    protected abstract Endpoint endpoint();

    protected abstract void execute(String... statements);

    protected abstract List<TypeCase> types();

    /** Here the {@code value} of a case is part of the refusal. */
    protected abstract List<TypeCase> refusedValues();

    protected abstract String longTextType();

    protected boolean findsName(String name) {
        return true;
    }

    protected boolean hasType(TypeCase type) {
        return true;
    }

    protected String schema() {
        return "public";
    }

    protected void clear() {
        execute("DROP TABLE IF EXISTS subject CASCADE");
    }

    @BeforeEach
    void open(@TempDir Path directory) {
        lake = directory;
        source = SourceConnector.find(endpoint());
        copier = new DirectCopy(source, DirectCopy.delta(lake));
        clear();
    }

    @AfterEach
    void close() {
        source.close();
    }

    protected Relation table(String name) {
        return new Relation.Table(new TableName(schema(), name));
    }

    protected Preview copy(Relation relation) {
        return copier.copy(relation, TARGET, TableSettings.DEFAULT);
    }

    @ParameterizedTest
    @MethodSource("types")
    void aValueArrivesExactly(TypeCase type) {
        assumeTrue(hasType(type), "this server lacks the type");
        execute(TypeCase.createTable("subject", List.of(type)));

        Preview copied = copy(table("subject"));

        assertThat(copied.columns().get(1).type().typeName()).isEqualTo(type.type());
        assertThat(DirectCopy.texts(copied)).containsExactlyInAnyOrderElementsOf(TypeCase.expectedRows(List.of(type)));
    }

    @ParameterizedTest
    @MethodSource("refusedValues")
    void aValueThatCannotArriveNamesItsColumnAndRow(TypeCase type) {
        assumeTrue(hasType(type), "this server cannot hold the value");
        execute(TypeCase.createTable("subject", List.of(type)));

        Problem problem = catchThrowableOfType(LakeferryException.class, () -> copy(table("subject")))
                .problem();

        assertThat(problem.code()).isEqualTo(ErrorCode.VALUE_NOT_COPYABLE);
        assertThat(problem.place()).isEqualTo("column c0");
        assertThat(problem.cause()).contains(type.value(), type.type());
        assertThat(problem.detail()).isEqualTo("in the row with id = 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Order Details",
                "a]b",
                "a\"b",
                "a.b",
                "select",
                "größe",
                "../x",
                "100%",
                "a'b?",
                "x; drop table y"
            })
    void aNameIsNeverReadAsSqlOrAsAPath(String name) {
        assumeTrue(findsName(name), "this server cannot look the name up");
        TableName table = new TableName(schema(), name);
        execute(
                "CREATE TABLE " + SQL.table(table) + " (" + SQL.identifier(name) + " integer PRIMARY KEY)",
                "INSERT INTO " + SQL.table(table) + " VALUES (7)");

        Preview copied = copier.copy(new Relation.Table(table), table, TableSettings.DEFAULT);

        assertThat(source.catalogue(new Cancellation()).tables())
                .anyMatch(found -> found.toString().equalsIgnoreCase(table.toString()));
        assertThat(copied.columns()).extracting(Column::name).containsExactly(name.replaceAll("[ ;]", "_"));
        assertThat(DirectCopy.texts(copied)).containsExactly(List.of("7"));
        assertThat(lake.toFile().list()).containsExactly(schema());
        assertThat(lake.resolve(schema()).toFile().list()).hasSize(1);
    }

    @Test
    void viewsAndQueriesAreRead() {
        execute(
                "CREATE TABLE subject (id integer)",
                "INSERT INTO subject VALUES (1), (2)",
                "CREATE VIEW later AS SELECT id FROM subject WHERE id > 1");

        assertThat(DirectCopy.texts(copy(table("later")))).containsExactly(List.of("2"));
        for (String ending : List.of("", ";", " -- the end", ";\n-- the end\n")) {
            Preview copied =
                    copy(new Relation.Query("select id as \"my id\", ';?' as sign from subject where id = 1" + ending));
            assertThat(copied.columns()).extracting(Column::name).containsExactly("my_id", "sign");
            assertThat(DirectCopy.texts(copied)).containsExactly(List.of("1", ";?"));
        }
    }

    @Test
    void aQueryCannotChangeTheSource() {
        execute("CREATE TABLE subject (id integer)", "INSERT INTO subject VALUES (1)");

        assertThatThrownBy(() -> copy(new Relation.Query("delete from subject")))
                .isInstanceOf(LakeferryException.class);
        assertThat(copy(table("subject")).rows()).isEqualTo(1);
    }

    @Test
    void anEmptyTableArrivesWithItsColumns() {
        execute("CREATE TABLE subject (id integer)");

        Preview copied = copy(table("subject"));

        assertThat(copied.rows()).isZero();
        assertThat(copied.columns()).extracting(Column::name).containsExactly("id");
    }

    @Test
    void aValueOfFiftyMegabytesArrivesWhole() {
        execute(
                "CREATE TABLE subject (body " + longTextType() + ")",
                "INSERT INTO subject VALUES (repeat('0123456789', 5000000))");

        assertThat(copy(table("subject")).firstRows().get(0).get(0).equals("0123456789".repeat(5_000_000)))
                .isTrue();
    }

    @Test
    void aColumnRetypedAfterPlanningRestartsTheTable() {
        execute("CREATE TABLE subject (id integer)");
        ReadPlan plan;
        try (Source.Planned planned = source.plan(ReadRequest.everything(table("subject")), 1, new Cancellation())) {
            plan = planned.plan();
        }
        execute("ALTER TABLE subject ALTER COLUMN id SET DATA TYPE bigint");

        assertThat(codeOf(() -> source.read(plan.read(), plan.splits().get(0), new NumberSink(), new Cancellation())))
                .isEqualTo(ErrorCode.SNAPSHOT_LOST);
    }

    @Test
    void failuresHaveTheirCodes() {
        Endpoint good = endpoint();
        assertThat(codeOf(() -> copy(table("absent")))).isEqualTo(ErrorCode.TABLE_NOT_FOUND);
        try (Source refused = SourceConnector.find(new Endpoint("source", good.url(), good.user(), "wrong", "/"))) {
            assertThat(codeOf(() -> refused.catalogue(new Cancellation()))).isEqualTo(ErrorCode.LOGIN_FAILED);
        }
    }

    protected static ErrorCode codeOf(Runnable action) {
        return catchThrowableOfType(LakeferryException.class, action::run)
                .problem()
                .code();
    }
}
