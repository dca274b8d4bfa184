package io.lakeferry.job.state;

import java.util.UUID;

/** What a task belongs to: a table of a run, the run's reading of the log, the run itself, or a question of the API. */
public record TableKey(String runId, int index) {
    private static final int RUN = -1;
    private static final int LOG = -2;
    private static final int PROBE = -3;

    public static TableKey ofRun(String runId) {
        return new TableKey(runId, RUN);
    }

    public boolean isRun() {
        return index == RUN;
    }

    public static TableKey ofLog(String runId) {
        return new TableKey(runId, LOG);
    }

    public boolean isLog() {
        return index == LOG;
    }

    public static TableKey ofNewProbe() {
        return new TableKey(UUID.randomUUID().toString(), PROBE);
    }

    public boolean isProbe() {
        return index == PROBE;
    }

    public boolean isTable() {
        return index >= 0;
    }
}
