package io.lakeferry.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;
import io.lakeferry.core.type.TableName;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every destination connector must do. A connector's test extends this and supplies an empty destination. */
public abstract class DestinationContract {
    public static final TableSettings APPEND = TableSettings.fullCopy(WriteMode.APPEND, true);
    public static final TableSettings OVERWRITE = TableSettings.fullCopy(WriteMode.OVERWRITE, true);
    protected static final TableName TABLE = new TableName("shop", "sales");

    protected Destination destination;
    protected DirectCopy copier;

    protected abstract Destination emptyDestination();

    protected TableName table() {
        return TABLE;
    }

    /** How many staged objects exist that no commit has taken. */
    protected abstract int uncommitted() throws IOException;

    public static Source scratchSource() {
        return SourceConnector.find(new Endpoint("source", "jdbc:h2:mem:;DATABASE_TO_LOWER=TRUE", null, null, "/"));
    }

    @BeforeEach
    void open() {
        destination = emptyDestination();
        copier = new DirectCopy(scratchSource(), destination);
    }

    @AfterEach
    void close() {
        if (copier != null) {
            copier.source().close();
            destination.close();
        }
    }

    protected DirectCopy.Staged stage(String select, TableSettings settings) {
        return copier.stage(new Relation.Query("select " + select), table(), settings);
    }

    protected void write(String select, TableSettings settings) {
        copier.commit(stage(select, settings));
    }

    protected List<String> rows() {
        return DirectCopy.texts(destination.preview(table(), 1000).orElseThrow()).stream()
                .map(row -> String.join(" ", row))
                .sorted()
                .toList();
    }

    @Test
    void nothingIsVisibleBeforeTheCommit() {
        DirectCopy.Staged first = stage("1 as id", OVERWRITE);
        assertThat(destination.preview(table(), 1)).isEmpty();
        copier.commit(first);

        DirectCopy.Staged second = stage("2 as id", OVERWRITE);
        assertThat(rows()).containsExactly("1");
        copier.commit(second);

        assertThat(rows()).containsExactly("2");
        assertThat(destination.preview(table(), 1).orElseThrow().position().token())
                .isEqualTo(second.load().token());
    }

    @Test
    void anAppendFollowsAddedAndDroppedColumns() {
        write("1 as id, 'a' as gone", APPEND);
        write("true as added, 2 as \"ID\"", APPEND);

        assertThat(rows()).containsExactly("1 a <null>", "2 <null> true");
    }

    @Test
    void anOverwriteWithNoRowsEmptiesTheTable() {
        write("1 as id", OVERWRITE);
        write("1 as id where false", OVERWRITE);

        assertThat(rows()).isEmpty();
    }

    @Test
    void aRepeatedCommitOrALateAbortChangesNothing() {
        DirectCopy.Staged first = stage("1 as id", APPEND);
        copier.commit(first);
        assertThat(copier.commit(first).written()).isEqualTo(1);
        write("2 as id", APPEND);

        assertThat(copier.commit(first).written()).isEqualTo(1);
        destination.abort(first.load());

        assertThat(rows()).containsExactly("1", "2");
    }

    @Test
    void aLoadFromAnOlderTokenIsFencedOffAndCleared() throws IOException {
        for (int round = 1; round <= 2; round++) {
            DirectCopy.Staged stale = stage("0 as id", APPEND);
            write(round + " as id", APPEND);

            assertThat(catchThrowableOfType(LakeferryException.class, () -> copier.commit(stale))
                            .problem()
                            .code())
                    .isEqualTo(ErrorCode.COMMIT_CONFLICT);
            assertThat(uncommitted()).isZero();
        }
        assertThat(rows()).containsExactly("1", "2");
    }

    @Test
    void anAbortRemovesOnlyItsOwnLoad() throws IOException {
        DirectCopy.Staged aborted = stage("1 as id", APPEND);
        DirectCopy.Staged kept = stage("2 as id", APPEND);

        destination.abort(aborted.load());

        assertThat(uncommitted()).isEqualTo(1);
        copier.commit(kept);
        assertThat(rows()).containsExactly("2");
    }

    @Test
    void onlyTheAcceptedAttemptAtASplitIsKept() throws IOException {
        DirectCopy.Staged staged = stage("1 as id", APPEND);
        try (Source.Planned planned = copier.source()
                .plan(ReadRequest.everything(new Relation.Query("select 2 as id")), 1, new Cancellation())) {
            destination.commit(staged.load(), List.of(copier.stageSplit(planned.plan(), staged.load(), 0, 2)));
        }

        assertThat(rows()).containsExactly("2");
        assertThat(uncommitted()).isZero();
    }

    @Test
    void aCommitRecountsTheRows() {
        DirectCopy.Staged staged = stage("1 as id", APPEND);
        StagedSplit split = staged.splits().get(0);

        assertThatThrownBy(() -> destination.commit(
                        staged.load(), List.of(new StagedSplit(0, 1, split.batches(), 2, split.bytes()))))
                .hasMessageContaining("2 rows were read, but 1 arrived");
        assertThat(destination.preview(table(), 1)).isEmpty();
    }

    @Test
    void aTableBelongsToOneJob() {
        write("1 as id", APPEND);

        assertThatThrownBy(() -> destination.inspect(table(), OVERWRITE).requireWritableBy("other", OVERWRITE))
                .hasMessageContaining("belongs to the job 'job'");
    }
}
