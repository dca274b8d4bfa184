package io.lakeferry.connector.files;

import io.lakeferry.core.job.Endpoint;
import io.lakeferry.core.source.Source;
import io.lakeferry.core.source.SourceConnector;
import io.lakeferry.storage.StoreUrl;
import io.lakeferry.storage.Stores;

/** Reads the files and the Delta tables below a folder of any store. */
public final class FolderConnector implements SourceConnector {
    @Override
    public boolean accepts(String url) {
        return Stores.accepts(url);
    }

    @Override
    public Source open(Endpoint resolved) {
        // One named connection may serve as a destination too, whose options say how files are written.
        return new FolderSource(Stores.open(
                StoreUrl.parse(resolved.url()).without(PlainFilesConnector.OPTIONS),
                resolved,
                Stores.Links.WITHIN_ROOT));
    }
}
