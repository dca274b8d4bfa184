package io.lakeferry.core.destination;

import io.lakeferry.core.Providers;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import java.util.ServiceLoader;

/** Found through {@link ServiceLoader}: adding a destination is one module that provides this. */
public interface DestinationConnector {
    boolean accepts(String url);

    Destination open(Endpoint resolved);

    static Destination find(Endpoint resolved) {
        FabricWarehouse.refuse(resolved.url());
        return Providers.of(DestinationConnector.class)
                .filter(connector -> connector.accepts(resolved.url()))
                .findFirst()
                .orElseThrow(
                        () -> ErrorCode.INVALID_JOB.exception(
                                "no connector writes to " + resolved.displayUrl(),
                                "Give a local folder, such as ./lake, or a URL that starts with abfss:, s3:, jdbc:postgresql:, jdbc:sqlserver:, jdbc:mysql: or jdbc:mariadb:."))
                .open(resolved);
    }
}
