package io.lakeferry.core.error;

/** The stable name of a failure, and what the coordinator may do about it. */
public enum ErrorCode {
    INVALID_JOB(Recovery.NONE),
    INVALID_COMMAND(Recovery.NONE),
    INVALID_SETTING(Recovery.NONE),
    LOGIN_FAILED(Recovery.NONE),
    TABLE_NOT_FOUND(Recovery.NONE),
    SOURCE_REFUSED(Recovery.NONE),
    SOURCE_NOT_PREPARED(Recovery.NONE),
    SOURCE_UNREACHABLE(Recovery.RETRY_TASK),
    SNAPSHOT_LOST(Recovery.RESTART_TABLE),
    VALUE_NOT_COPYABLE(Recovery.NONE),
    SCHEMA_MISMATCH(Recovery.NONE),
    TABLE_PROTECTED(Recovery.NONE),
    TABLE_UNSUPPORTED(Recovery.NONE),
    POSITION_INVALID(Recovery.NONE),
    DUPLICATE_KEY(Recovery.NONE),
    DESTINATION_FAILED(Recovery.NONE),
    DESTINATION_UNREACHABLE(Recovery.RETRY_TASK),
    LINKED_TABLE_FAILED(Recovery.NONE),
    COMMIT_CONFLICT(Recovery.NONE),
    ROW_COUNT_MISMATCH(Recovery.NONE),
    TRANSPORT_FAILED(Recovery.RETRY_TASK),
    WORKER_LOST(Recovery.RETRY_TASK),
    TIMED_OUT(Recovery.RETRY_TASK),
    LIMIT_EXCEEDED(Recovery.NONE),
    OUT_OF_MEMORY(Recovery.RETRY_TASK),
    NOT_SIGNED_IN(Recovery.NONE),
    NOT_ALLOWED(Recovery.NONE),
    NOT_FOUND(Recovery.NONE),
    CONFLICT(Recovery.NONE),
    SERVER_UNAVAILABLE(Recovery.NONE),
    INTERNAL(Recovery.NONE);

    public enum Recovery {
        NONE,
        RETRY_TASK,
        RESTART_TABLE
    }

    private final Recovery recovery;

    ErrorCode(Recovery recovery) {
        this.recovery = recovery;
    }

    public Recovery recovery() {
        return recovery;
    }

    public Problem problem(String cause, String remedy) {
        return new Problem(this, "", cause, remedy, null);
    }

    public LakeferryException exception(String cause, String remedy) {
        return problem(cause, remedy).exception();
    }
}
