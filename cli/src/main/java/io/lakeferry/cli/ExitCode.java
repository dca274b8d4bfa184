package io.lakeferry.cli;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;

final class ExitCode {
    static final int SUCCEEDED = 0;
    static final int FAILED = 1;
    static final int BAD_JOB = 2;
    /** What shells report for Ctrl-C. */
    static final int CANCELLED = 130;

    private static volatile boolean skipsHooks;

    private ExitCode() {}

    /** Runs at Ctrl-C or SIGTERM, but not when the command ends by itself. */
    static void onSignal(Runnable action) {
        skipsHooks = true;
        Runtime.getRuntime().addShutdownHook(new Thread(action));
    }

    static int of(Problem problem) {
        return problem.code() == ErrorCode.INVALID_JOB
                        || problem.code() == ErrorCode.INVALID_COMMAND
                        || problem.code() == ErrorCode.INVALID_SETTING
                        || problem.code() == ErrorCode.NOT_FOUND
                ? BAD_JOB
                : FAILED;
    }

    static int of(RunReport run) {
        if (run.error() != null) {
            return of(run.error());
        }
        return run.status() == Status.SUCCEEDED ? SUCCEEDED : run.status() == Status.CANCELLED ? CANCELLED : FAILED;
    }

    /** Everything that must last is in the destination, so the broker and its clients need no slow, orderly stop. */
    static void exit(int code) {
        Output.STANDARD.stream().flush();
        if (DataDirectory.removeOwn() || skipsHooks) {
            Runtime.getRuntime().halt(code);
        }
        System.exit(code);
    }
}
