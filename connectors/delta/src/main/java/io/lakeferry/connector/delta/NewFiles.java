package io.lakeferry.connector.delta;

import io.lakeferry.batches.read.DataFile;
import io.lakeferry.batches.read.ParquetFooter;
import io.lakeferry.batches.read.RowSet;
import io.lakeferry.core.Json;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.type.Column;
import io.lakeferry.storage.Folder;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The files that one try at a commit writes. Safe for use by several threads. */
final class NewFiles {
    /** Stands in a file's name where a staged file has its split. */
    private static final int NOT_A_SPLIT = 999_999;

    private static final int MAX_ID = 1_000_000_000;

    private final Folder folder;
    private final Load load;
    private final int id = ThreadLocalRandom.current().nextInt(MAX_ID);
    private final AtomicInteger count = new AtomicInteger();
    private final Queue<String> names = new ConcurrentLinkedQueue<>();
    private final Queue<FileActions.NewFile> added = new ConcurrentLinkedQueue<>();

    NewFiles(Folder folder, Load load) {
        this.folder = folder;
        this.load = load;
    }

    /** @param subfolder empty, or ending in a slash */
    FileOutput open(String subfolder) {
        return new FileOutput(folder, batch -> {
            String name = subfolder + DataFileName.of(load, NOT_A_SPLIT, id, count.getAndIncrement());
            names.add(name);
            return name;
        });
    }

    /** Every row of some files that were written here. */
    RowSet rows(List<String> written) {
        Map<DataFile, RoaringBitmap> files = new LinkedHashMap<>();
        written.forEach(name -> files.put(
                new StoredFile(folder, name).data(),
                RoaringBitmap.bitmapOfRange(0, footer(name).rows())));
        return new RowSet(files);
    }

    private ParquetFooter footer(String name) {
        return DeltaDestination.explained(folder, () -> DeltaStaging.footer(folder, name, load));
    }

    /** Makes a file, written here or staged, part of the commit. Its rows are counted from the file itself. */
    void add(String name, List<Column> columns, Map<String, @Nullable String> partitionValues) {
        ParquetFooter footer = footer(name);
        added.add(new FileActions.NewFile(
                name,
                partitionValues,
                footer.rows(),
                footer.bytes(),
                Json.toText(FileStatistics.of(footer, columns, load.identity().version()))));
    }

    void write(DeletionVectors vectors) throws IOException {
        names.add(vectors.name());
        vectors.write(folder);
    }

    List<FileActions.NewFile> added() {
        return List.copyOf(added);
    }

    void delete(Collection<String> some) {
        DeltaDestination.explaining(folder, () -> folder.deleteAll(some));
    }

    /** Only once it is certain that the try did not commit. */
    void deleteAll() {
        delete(names);
    }
}
