package io.lakeferry.connector.files;

import io.lakeferry.core.Json;
import io.lakeferry.core.job.FileSettings;
import io.lakeferry.core.type.Column;
import io.lakeferry.storage.Entry;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** @param path below the source's folder */
record SourceFile(String path, Entry entry) {
    private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";

    /** Text compresses to about this share. */
    private static final int GZIP_RATIO = 5;

    /** Tells this content from another, also after the folder was moved or mounted anew. */
    int stamp() {
        return (int) hash(entry.size() + " " + entry.modified().toEpochMilli());
    }

    static long hash(String text) {
        return HexFormat.fromHexDigitsToLong(Json.digest(text), 0, 2 * Long.BYTES);
    }

    boolean isGzipped() {
        return Column.fold(path).endsWith(".gz");
    }

    long weight() {
        return entry.size() * (isGzipped() ? GZIP_RATIO : 1);
    }

    /** The columns that folders named {@code column=value} stand for. */
    Map<String, Optional<Object>> folderColumns() {
        Map<String, Optional<Object>> values = new LinkedHashMap<>();
        for (String folder : path.substring(0, path.lastIndexOf('/') + 1).split("/", -1)) {
            int sign = folder.indexOf('=');
            if (sign > 0) {
                String value = folder.substring(sign + 1);
                values.put(
                        FileSet.unescape(folder.substring(0, sign)),
                        value.equals(NULL_FOLDER) ? Optional.empty() : Optional.of(FileSet.unescape(value)));
            }
        }
        return values;
    }

    /** The values that the path gives to all rows, by the folded names of their columns. The file's own columns win. */
    Map<String, Optional<Object>> constants(FileSettings settings, Collection<String> ownColumns) {
        Map<String, Optional<Object>> values = new HashMap<>();
        folderColumns().forEach((name, value) -> values.put(Column.fold(name), value));
        ownColumns.forEach(name -> values.remove(Column.fold(name)));
        if (settings.fileColumn() != null) {
            values.put(Column.fold(settings.fileColumn()), Optional.of(path));
        }
        return values;
    }
}
