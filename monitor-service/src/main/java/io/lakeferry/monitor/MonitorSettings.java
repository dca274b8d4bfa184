package io.lakeferry.monitor;

import io.smallrye.config.ConfigMapping;
import java.net.URI;
import java.util.Optional;

@ConfigMapping(prefix = "lakeferry.monitor")
public interface MonitorSettings {
    /** Where job-service is; none in the single process. */
    Optional<URI> jobUrl();

    /** Gets a POST for each failed run, and for tables that go stale. It is text, so that no message quotes it. */
    Optional<String> webhook();
}
