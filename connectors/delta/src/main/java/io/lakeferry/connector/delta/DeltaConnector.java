package io.lakeferry.connector.delta;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.storage.StoreUrl;
import io.lakeferry.storage.Stores;

/** Writes Delta tables under a folder of any store. */
public final class DeltaConnector implements DestinationConnector {
    @Override
    public boolean accepts(String url) {
        return Stores.accepts(url);
    }

    @Override
    public Destination open(Endpoint resolved) {
        return new DeltaDestination(Stores.open(StoreUrl.parse(resolved.url()), resolved, Stores.Links.ANYWHERE));
    }
}
