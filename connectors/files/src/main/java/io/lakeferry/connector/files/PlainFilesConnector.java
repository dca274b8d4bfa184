package io.lakeferry.connector.files;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.DestinationConnector;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.storage.StoreUrl;
import io.lakeferry.storage.Stores;
import java.util.List;

/** Writes tables as Parquet or CSV files, under a folder whose url has {@code format}. */
public final class PlainFilesConnector implements DestinationConnector {
    static final List<String> OPTIONS = List.of(StoreUrl.FORMAT, "delimiter", "escapeFormulas");

    @Override
    public boolean accepts(String url) {
        return Stores.accepts(url)
                && StoreUrl.parse(url).option(StoreUrl.FORMAT).isPresent();
    }

    @Override
    public Destination open(Endpoint resolved) {
        StoreUrl url = StoreUrl.parse(resolved.url());
        boolean isCsv = url.choice(StoreUrl.FORMAT, List.of("parquet", "csv"))
                .orElseThrow()
                .equals("csv");
        return new PlainFilesDestination(
                Stores.open(
                        url.without(isCsv ? OPTIONS : List.of(StoreUrl.FORMAT)), resolved, Stores.Links.WITHIN_ROOT),
                isCsv ? csv(url) : new Export.Parquet());
    }

    private static Export csv(StoreUrl url) {
        return new CsvExport(
                url.choice("delimiter", List.of(",", ";", "|", "tab"))
                        .orElse(",")
                        .replace("tab", "\t")
                        .charAt(0),
                url.choice("escapeFormulas", List.of("true", "false"))
                        .map(Boolean::valueOf)
                        .orElse(true));
    }
}
