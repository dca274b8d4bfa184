package io.lakeferry.cli;

import io.lakeferry.core.event.RunReport;

interface Progress {
    /** Called several times a second, and last with the run as it ended. */
    void show(RunReport run);
}
