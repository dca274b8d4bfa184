package io.lakeferry.core.job;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a job from YAML or JSON. Every refusal names file and line. */
public final class JobFile {
    public interface Connections {
        Optional<NamedConnection> find(String name);
    }

    private static final int MAX_PARALLEL_TABLES = 256;
    private static final List<String> KEYS = List.of(
            "name",
            "source",
            "destination",
            "defaults",
            "tables",
            "tablesFrom",
            "parallelTables",
            "cdc",
            "schedule",
            "timeout",
            "retry",
            "staleAfter");

    private JobFile() {}

    public static Job read(Path path) {
        return read(path, null);
    }

    /** @param connectionsFile null for the one beside the job. It is read only if the job names a connection */
    public static Job read(Path path, @Nullable Path connectionsFile) {
        Path file = requireNonNullElse(connectionsFile, path.resolveSibling(ConnectionsFile.USUAL_NAME));
        return job(
                YamlFile.read(path, "the job"),
                YamlFile.folderOf(path),
                name -> connectionsFile == null && !Files.exists(file)
                        ? Optional.empty()
                        : Optional.ofNullable(ConnectionsFile.read(file).get(name)));
    }

    /** @param directory null on a server */
    static Job job(YamlValue root, @Nullable String directory, Connections connections) {
        YamlValue.Fields job = root.fields(KEYS);
        Map<String, YamlValue> defaults = job.optional("defaults")
                .map(value -> value.fields(SettingsReader.KEYS).values())
                .orElse(Map.of());
        String name = name(job.required("name"));
        NamedConnection source = EndpointReader.side("source", job.required("source"), directory, connections);
        NamedConnection destination =
                EndpointReader.side("destination", job.required("destination"), directory, connections);
        List<TableEntry> tables = job.optional("tablesFrom").isPresent()
                ? List.of()
                : TableEntryReader.tables(job.required("tables"), defaults);
        return new Job(
                name,
                source.endpoint(),
                destination.endpoint(),
                new Job.Pools(source.pool(), destination.pool()),
                tables,
                job.optional("tablesFrom").map(value -> tableList(value, job)).orElse(null),
                job.optional("parallelTables")
                        .map(value -> value.number(1, MAX_PARALLEL_TABLES))
                        .orElse(null),
                LogSettingsReader.read(job.optional("cdc"), name, destination.endpoint()),
                TimingReader.read(job, tables));
    }

    static String name(YamlValue value) {
        String name = value.text().strip();
        if (!NamedConnection.isUsableName(name)) {
            throw value.invalid("the job's name is not usable", NamedConnection.NAME_RULE);
        }
        return name;
    }

    private static TableList tableList(YamlValue value, YamlValue.Fields job) {
        if (job.optional("tables").isPresent()) {
            throw value.invalid("the job has both tables and tablesFrom", "Keep one.");
        }
        YamlValue.Fields fields = value.fields(List.of("side", "table", "query", "dataSet"));
        NamePattern table =
                fields.optional("table").map(TableEntryReader::pattern).orElse(null);
        if ((table != null) == fields.optional("query").isPresent() || (table != null && table.hasWildcard())) {
            throw value.invalid(
                    "tablesFrom needs exactly one table or query", "Write, for example, 'table: dbo.Metadata'.");
        }
        Optional<YamlValue> defaults = job.optional("defaults").filter(YamlValue::isMapping);
        return new TableList(
                value.place() + ", tablesFrom",
                fields.required("side").choice(TableList.Side.class),
                table,
                fields.optional("query").map(YamlValue::sql).orElse(null),
                fields.optional("dataSet").map(YamlValue::text).orElse(null),
                defaults.orElse(value).place(),
                defaults.map(YamlValue::toYaml).orElse("{}"));
    }
}
