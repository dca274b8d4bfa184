package io.lakeferry.cli;

import io.lakeferry.core.event.RunReport;
import java.time.Duration;

/** Where a command line's runs take place: in its own process, or on a server. */
interface RunSource {
    /** The run as soon as it has ended, or else as it stands when the time is up. */
    RunReport await(String runId, Duration patience);

    void cancel(String runId);
}
