package io.lakeferry.contract;

import static java.util.Objects.requireNonNullElse;

import io.lakeferry.core.destination.Preview;
import io.lakeferry.core.type.TableName;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Looks at a Delta table's folder from outside. */
public final class Lake {
    private Lake() {}

    /** Their names, in whatever partition they are. */
    public static List<String> dataFiles(Path table) {
        return Stream.of(requireNonNullElse(table.toFile().list(), new String[0]))
                .flatMap(name -> name.contains("=") ? dataFiles(table.resolve(name)).stream() : Stream.of(name))
                .filter(name -> name.endsWith(".parquet"))
                .toList();
    }

    /** The data files that no log entry mentions. */
    public static List<String> uncommittedFiles(Path table) throws IOException {
        StringBuilder log = new StringBuilder();
        for (File entry :
                requireNonNullElse(table.resolve("_delta_log").toFile().listFiles(), new File[0])) {
            if (entry.getName().endsWith(".json")) {
                log.append(Files.readString(entry.toPath()));
            }
        }
        return dataFiles(table).stream().filter(name -> log.indexOf(name) < 0).toList();
    }

    public static Preview preview(Path lake, String schema, String table) {
        return DirectCopy.delta(lake)
                .preview(new TableName(schema, table), 1000)
                .orElseThrow();
    }
}
