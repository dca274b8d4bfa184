package io.lakeferry.job.state;

/** What a task belongs to: a table of a run, the run's reading of the log, or the run itself. */
public record TableKey(String runId, int index) {
    private static final int RUN = -1;
    private static final int LOG = -2;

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
}
