package io.lakeferry.connector.sqlserver;

import io.lakeferry.connector.jdbc.SqlErrors;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.type.Column;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** SQL Server's failures go by number; their SQLSTATE says little. */
final class SqlServerErrors {
    /** Azure says with these that a database is being moved, resumed or throttled. */
    private static final Set<Integer> AWAY = Set.of(
            615, 926, 4221, 10928, 10929, 40020, 40143, 40166, 40197, 40501, 40540, 40613, 42108, 42109, 49918, 49919,
            49920);

    /** A broken connection, a deadlock, or a snapshot that a change of the table overtook. */
    private static final Set<Integer> PASSING = Set.of(64, 233, 10053, 10054, 1205, 3961);

    private static final int NO_DATABASE = 4060;
    private static final int LOCK_TIME_OUT = 1222;

    /** As Microsoft advises: first five seconds, and then longer, up to a minute. */
    private static final List<Duration> PAUSES =
            Stream.of(5, 10, 20, 40, 60).map(Duration::ofSeconds).toList();

    private SqlServerErrors() {}

    /** A database that cannot be opened is more often misspelled than away, so it gets one pause only. */
    static List<Duration> pausesAfter(SQLException failure) {
        return AWAY.contains(failure.getErrorCode())
                ? PAUSES
                : failure.getErrorCode() == NO_DATABASE ? PAUSES.subList(0, 1) : List.of();
    }

    static Problem explain(SQLException failure) {
        int number = failure.getErrorCode();
        String summary = SqlErrors.summary(failure);
        if (AWAY.contains(number) || PASSING.contains(number)) {
            return SqlErrors.unreachable(failure);
        }
        if (summary.contains("Secure Sockets Layer")
                || summary.contains("requires encryption")
                || summary.contains("\"encrypt\" property")) {
            return loginFailed(
                    "the connection cannot be encrypted: " + summary,
                    "Give the server a certificate that Java trusts, or name its own with ';serverCertificate=FILE;encrypt=strict' or ';trustStore=FILE' in the url. ';trustServerCertificate=true' encrypts without checking who answers.");
        }
        return switch (number) {
            case 18452, 18456, 18486, 18487, 18488, 40615 ->
                loginFailed(
                        summary,
                        "Check user and password or the token, the url's authentication, and the server's firewall.");
            case NO_DATABASE, 911 ->
                loginFailed(summary, "Check databaseName in the url, and that the login has a user in that database.");
            case LOCK_TIME_OUT ->
                ErrorCode.SOURCE_UNREACHABLE.problem(
                        "another session has kept rows of the source locked for too long",
                        "End that transaction. With ALLOW_SNAPSHOT_ISOLATION ON, reads wait for no one.");
            case 208 -> SqlErrors.tableNotFound(failure);
            case 229, 230, 916 -> SqlErrors.refused(failure, "Grant this user SELECT on the table.");
            case 102, 156, 207, 4104, 8155, 8156 ->
                SqlErrors.refused(
                        failure,
                        "A query must be a single SELECT whose columns have distinct names, and a where one condition; correct it.");
            case 0 ->
                SqlErrors.state(failure).startsWith("08") ? SqlErrors.unreachable(failure) : ofDriver(failure, summary);
            // Many messages quote a value.
            default ->
                ErrorCode.SOURCE_REFUSED
                        .problem(
                                "the source refused, with error " + number,
                                "Run the same SELECT as this user to find out why.")
                        .withDetail(summary);
        };
    }

    private static Problem ofDriver(SQLException failure, String summary) {
        return Column.fold(summary).matches(".*(authenticat|token|credential).*")
                ? loginFailed(summary, "Check the url's authentication, and user, password or accessToken.")
                : SqlErrors.explain(failure);
    }

    private static Problem loginFailed(String cause, String remedy) {
        return ErrorCode.LOGIN_FAILED.problem("the source refused the login: " + cause, remedy);
    }
}
