package io.lakeferry.job.state;

/** What a task belongs to: a table of a run, or the run itself. */
public record TableKey(String runId, int index) {
    private static final int RUN = -1;

    public static TableKey ofRun(String runId) {
        return new TableKey(runId, RUN);
    }

    public boolean isRun() {
        return index == RUN;
    }
}
