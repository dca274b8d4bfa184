package io.lakeferry.contract;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import java.nio.file.Path;

/** The kinds of destination. */
public enum Target {
    DELTA,
    POSTGRESQL,
    MARIADB,
    SQL_SERVER;

    public Destination empty(Path directory) {
        return this == DELTA
                ? DirectCopy.delta(directory)
                : DestinationConnector.find(
                        Vendor.valueOf(name()).emptyDestination().endpoint());
    }
}
