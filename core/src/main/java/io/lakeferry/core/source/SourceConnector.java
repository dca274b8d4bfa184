package io.lakeferry.core.source;

import io.lakeferry.core.Providers;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import java.util.Comparator;
import java.util.ServiceLoader;

/** Found through {@link ServiceLoader}: adding a source is one module that provides this. */
public interface SourceConnector {
    boolean accepts(String url);

    /** Does not connect yet. */
    Source open(Endpoint resolved);

    /** Whether this connector is only for URLs that no other accepts. */
    default boolean isFallback() {
        return false;
    }

    static Source find(Endpoint resolved) {
        return Providers.of(SourceConnector.class)
                .sorted(Comparator.comparing(SourceConnector::isFallback))
                .filter(connector -> connector.accepts(resolved.url()))
                .findFirst()
                .orElseThrow(
                        () -> ErrorCode.INVALID_JOB.exception(
                                "no connector reads " + resolved.displayUrl(),
                                "Use a folder, or a URL that starts with abfss:, s3:, jdbc:postgresql:, jdbc:sqlserver:, jdbc:mysql: or jdbc:mariadb:, or put the database's driver in the folder that LAKEFERRY_DRIVERS names."))
                .open(resolved);
    }
}
