package io.lakeferry.core.event;

import java.util.Locale;

/** Of a run or of one of its tables. */
public enum Status {
    WAITING,
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED;

    public boolean isFinal() {
        return this != WAITING && this != RUNNING;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
