package io.lakeferry.core.event;

/** What asked for a run. */
public enum Trigger {
    /** A record of {@code run-commands}. */
    COMMAND,
    /** The API, and so the dashboard or the command line. */
    MANUAL,
    SCHEDULE,
    RETRY,
    /** A continuous job keeps itself running. */
    CONTINUOUS
}
