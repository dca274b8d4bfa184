package io.lakeferry.job;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

@ConfigMapping(prefix = "lakeferry.job")
public interface JobSettings {
    /** A folder of job files, read at start. */
    Optional<Path> directory();

    /** How long a worker may be silent before its tasks go to another. */
    @WithDefault("20s")
    Duration lease();

    /** How many tables of one run are in progress at once. */
    @WithDefault("8")
    int parallelTables();

    /** How many runs are in progress at once, continuous ones aside. */
    @WithDefault("32")
    int parallelRuns();

    /** How often a run that met a passing fault is tried again, unless its job says. */
    @WithDefault("3")
    int retries();
}
