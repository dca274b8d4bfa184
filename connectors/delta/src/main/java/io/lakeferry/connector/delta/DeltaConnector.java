package io.lakeferry.connector.delta;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.Store;
import io.lakeferry.storage.StoreUrl;
import io.lakeferry.storage.Stores;
import java.util.Map;

/** Writes Delta tables under a folder of any store. */
public final class DeltaConnector implements DestinationConnector {
    @Override
    public boolean accepts(String url) {
        return Stores.accepts(url)
                && StoreUrl.parse(url).option(StoreUrl.FORMAT).isEmpty();
    }

    @Override
    public Destination open(Endpoint resolved) {
        Store store = Stores.open(StoreUrl.parse(resolved.url()), resolved, Stores.Links.ANYWHERE);
        return new DeltaDestination(store, new Folder(store), Map.of());
    }
}
