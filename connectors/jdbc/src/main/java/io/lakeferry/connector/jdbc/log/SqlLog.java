package io.lakeferry.connector.jdbc.log;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Selection;
import io.lakeferry.core.source.SourceColumn;
import io.lakeferry.core.type.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a vendor's log adds to the planning of a table. */
public interface SqlLog extends ChangeLog {
    List<SourceColumn> describe(Connection connection, Relation.Table table) throws SQLException;

    /** Lists all that keeps the table from being followed. Changes nothing. */
    void check(Connection connection, TableName table, Selection selection, Prerequisites missing) throws SQLException;

    /** Sets up what the job itself may. */
    default void prepare(Connection connection, TableName table) throws SQLException {}

    /**
     * What the catalogue tells beyond the columns' declarations.
     *
     * @param before null for a load
     */
    TableShape.Facts facts(Connection connection, TableName table, @Nullable TableShape before) throws SQLException;

    /** A position such that a load which is planned after this returns sees all that came before it. */
    LogPosition begin(Connection connection, TableName table, Cancellation cancellation) throws SQLException;

    /** The position of a load, once that is planned. */
    default LogPosition ofLoad(LogPosition begun, ReadPlan plan) {
        return begun;
    }

    /** Why the log no longer holds all that follows a position; empty if it does. */
    Optional<Problem> gapAfter(Connection connection, TableName table, LogPosition position) throws SQLException;

    /** For a source that has only its log. */
    static void requirePlainMethod(LogSettings settings) {
        if (settings.method() != LogSettings.Method.LOG) {
            throw ErrorCode.INVALID_JOB.exception(
                    "'method: " + settings.method() + "' is only for SQL Server", "Remove it.");
        }
    }

    static Optional<Problem> gap(String cause) {
        return Optional.of(ErrorCode.POSITION_INVALID.problem(
                cause, "Changes have been missed. Run 'lakeferry reset' to load the table again."));
    }
}
