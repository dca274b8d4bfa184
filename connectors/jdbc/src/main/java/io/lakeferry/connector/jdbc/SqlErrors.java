package io.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientException;

/** Words for the failure classes of standard SQL. */
public final class SqlErrors {
    private SqlErrors() {}

    public static Problem explain(SQLException failure) {
        String state = state(failure);
        if (state.startsWith("28")) {
            return ErrorCode.LOGIN_FAILED.problem(
                    "the source refused the login: " + summary(failure),
                    "Check user and password, and that this host may connect.");
        }
        if (state.startsWith("08")
                || failure instanceof SQLTransientException
                || failure instanceof SQLNonTransientConnectionException) {
            return unreachable(failure);
        }
        if (state.startsWith("42S0")) {
            return tableNotFound(failure);
        }
        if (state.startsWith("22")) {
            // The server quotes the value that it stumbled over.
            return ErrorCode.SOURCE_REFUSED
                    .problem(
                            "the source failed on a value, with SQLSTATE " + state,
                            "Correct the row, the view or the query.")
                    .withDetail(summary(failure));
        }
        return refused(failure, "Run the same SELECT as this user to find out why.");
    }

    public static Problem unreachable(SQLException failure) {
        String cause = failure.getCause() instanceof UnknownHostException unknown
                ? "the host " + unknown.getMessage() + " is unknown"
                : summary(failure);
        return ErrorCode.SOURCE_UNREACHABLE.problem(
                "cannot reach the source: " + cause, "Check host and port in the url, and that the server is up.");
    }

    public static Problem tableNotFound(SQLException failure) {
        return ErrorCode.TABLE_NOT_FOUND.problem(
                "the source has no such table: " + summary(failure),
                "Check the spelling, the schema and the database in the url.");
    }

    public static Problem refused(SQLException failure, String remedy) {
        return ErrorCode.SOURCE_REFUSED.problem("the source refused: " + summary(failure), remedy);
    }

    public static String state(SQLException failure) {
        return requireNonNullElse(failure.getSQLState(), "");
    }

    /** The first line; drivers add the statement and its context below. */
    public static String summary(SQLException failure) {
        return requireNonNullElse(failure.getMessage(), "")
                .lines()
                .findFirst()
                .orElse(failure.getClass().getSimpleName())
                .replaceFirst("^(ERROR|FATAL): ", "");
    }

    /** @param asSource what the failure would be in a source */
    static Problem ofDestination(Problem asSource, SQLException failure) {
        String state = state(failure);
        if (asSource.code() == ErrorCode.LOGIN_FAILED) {
            return ErrorCode.LOGIN_FAILED.problem(
                    "the destination refused the login: " + summary(failure), asSource.remedy());
        }
        if (asSource.code() == ErrorCode.SOURCE_UNREACHABLE) {
            return ErrorCode.DESTINATION_UNREACHABLE.problem(
                    asSource.cause().replaceFirst("the source", "the destination"), asSource.remedy());
        }
        // The server may quote a row in any message.
        String detail = requireNonNullElse(failure.getMessage(), "")
                .lines()
                .limit(2)
                .map(String::strip)
                .collect(joining(" "));
        Problem problem = state.startsWith("23")
                ? ErrorCode.DESTINATION_FAILED.problem(
                        "the rows break a key or constraint of the destination",
                        "Nothing was changed. Correct the rows or the constraint; to update rows by their key, use 'write: merge'.")
                : state.startsWith("22")
                        ? ErrorCode.VALUE_NOT_COPYABLE.problem(
                                "a value does not fit the destination's column",
                                "Correct the row, or give that column a type that holds it.")
                        : ErrorCode.DESTINATION_FAILED.problem(
                                "the destination refused, with SQLSTATE " + state,
                                "Check the database's name and free space, and that this user may create tables in the schema and write the table.");
        return problem.withDetail(detail.replaceFirst("^(ERROR|FATAL): ", ""));
    }
}
