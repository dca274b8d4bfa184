package io.lakeferry.connector.files;

import static java.util.stream.Collectors.toSet;

import io.lakeferry.batches.read.Parallel;
import io.lakeferry.connector.delta.DeltaTable;
import io.lakeferry.core.Json;
import io.lakeferry.storage.Entry;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.Store;
import io.lakeferry.storage.Upload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Brings a table's folder of plain files up to its ledger. It may be repeated, and run by several processes at once. */
final class Delivery {
    /** Holds the token up to which the ledger's files have been handed out. */
    private static final String MARK = Folder.OWN + "/delivered";

    private static final Pattern DATA_FILE = Pattern.compile("part-\\d+-(\\d+)(-\\d+-\\d+-\\d+)\\..*");

    private final Folder root;
    private final String path;
    private final Folder ledger;
    private final Export export;

    /** @param path of the table's folder below the root */
    Delivery(Folder root, String path, Folder ledger, Export export) {
        this.root = root;
        this.path = path;
        this.ledger = ledger;
        this.export = export;
    }

    long deliveredToken() throws IOException {
        return ledger.find(MARK).isEmpty() ? 0 : Json.parse(ledger.read(MARK), Long.class);
    }

    void run() throws IOException {
        for (boolean done = false; !done; ) {
            // Listed first: a file that is here now, and not in the version that is read next, is in no later one
            // either.
            List<String> present = root.names(path);
            long delivered = deliveredToken();
            DeltaTable table = latest();
            try {
                deliver(table, present, delivered);
                done = latest().version() == table.version();
            } catch (IOException | UncheckedIOException e) {
                // A later commit may have deleted a file on its way out.
                if (latest().version() == table.version()) {
                    throw e;
                }
            }
        }
        for (Entry entry : root.list(Folder.OWN)) {
            if (entry.isAbandoned()) {
                root.delete(Folder.OWN + "/" + entry.name());
            }
        }
    }

    private DeltaTable latest() throws IOException {
        return DeltaTable.read(ledger, null).orElseThrow(() -> new NoSuchFileException(ledger.toString()));
    }

    private void deliver(DeltaTable table, List<String> present, long delivered) throws IOException {
        Set<String> dead = present.stream()
                .filter(name -> name.matches("part(-\\d+){4}\\." + export.extension()))
                .collect(toSet());
        Map<String, DeltaTable.File> due = new LinkedHashMap<>();
        for (DeltaTable.File file : table.files()) {
            Matcher parts = DATA_FILE.matcher(file.name());
            if (!parts.matches()) {
                throw new FileSystemException(file.name(), null, "another writer has changed " + ledger);
            }
            String name = "part-" + parts.group(1) + parts.group(2) + "." + export.extension();
            // A file that was handed out once may since have been fetched and removed.
            if (!dead.remove(name) && Long.parseLong(parts.group(1)) > delivered) {
                due.put(name, file);
            }
        }
        Parallel.forEach(due.entrySet(), file -> {
            try (Upload upload = root.upload(path + "/" + file.getKey(), Store.Mode.REPLACE)) {
                export.write(file.getValue(), table.columns(), upload);
                upload.complete();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        root.child(path).deleteAll(dead);
        ledger.replace(MARK, Json.toBytes(table.token()));
    }
}
