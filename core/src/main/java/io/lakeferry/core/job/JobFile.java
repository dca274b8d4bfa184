package io.lakeferry.core.job;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.error.LakeferryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Reads a job from YAML or JSON. Every refusal names file and line. */
public final class JobFile {
    private static final int MAX_CHARACTERS = 3_000_000;

    private static final int MAX_NAME_CHARACTERS = 200;
    private static final int MAX_PARALLEL_TABLES = 256;

    private JobFile() {}

    public static Job read(Path path) {
        String file = path.toString();
        Node root = compose(path)
                .orElseThrow(() ->
                        unreadable(file, "the file is empty", "A job needs name, source, destination and tables."));
        YamlValue.Fields job = new YamlValue(file, "the job", root, root)
                .fields(List.of(
                        "name",
                        "source",
                        "destination",
                        "defaults",
                        "tables",
                        "tablesFrom",
                        "parallelTables",
                        "cdc",
                        "schedule"));
        String directory =
                requireNonNull(path.toAbsolutePath().getParent()).normalize().toString();
        Map<String, YamlValue> defaults = job.optional("defaults")
                .map(value -> value.fields(SettingsReader.KEYS).values())
                .orElse(Map.of());
        String name = name(job.required("name"));
        Endpoint source = endpoint(job.required("source"), "source", directory);
        Endpoint destination = endpoint(job.required("destination"), "destination", directory);
        List<TableEntry> tables = job.optional("tablesFrom").isPresent()
                ? List.of()
                : TableEntryReader.tables(job.required("tables"), defaults);
        return new Job(
                name,
                source,
                destination,
                tables,
                job.optional("tablesFrom").map(value -> tableList(value, job)).orElse(null),
                job.optional("parallelTables")
                        .map(value -> value.number(MAX_PARALLEL_TABLES))
                        .orElse(null),
                LogSettingsReader.read(job.optional("cdc"), name, destination),
                job.optional("schedule")
                        .map(value -> isContinuous(value, tables))
                        .orElse(false));
    }

    private static boolean isContinuous(YamlValue schedule, List<TableEntry> tables) {
        boolean continuous =
                schedule.fields(List.of("continuous")).required("continuous").flag();
        if (continuous
                && !tables.isEmpty()
                && tables.stream().noneMatch(table -> table.settings().followsLog())) {
            throw schedule.invalid(
                    "a continuous job follows the log, and no table has 'read: cdc'",
                    "Give a table 'read: cdc', or remove the schedule.");
        }
        return continuous;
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

    private static Optional<Node> compose(Path path) {
        String file = path.toString();
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setCodePointLimit(MAX_CHARACTERS)
                .setMaxAliasesForCollections(2 * Job.MAX_TABLES)
                .build();
        try (InputStream input = Files.newInputStream(path)) {
            return new Compose(settings).composeInputStream(input);
        } catch (IOException e) {
            throw unreadable(file, "cannot read the job file: " + FileErrors.reason(e), "Check the path.");
        } catch (MarkedYamlEngineException e) {
            // The parser's full message quotes the line, and an unknown alias by name: either may be a password.
            String cause = e.getProblem().startsWith("found undefined alias")
                    ? "a value starts with *"
                    : e.getProblem().strip();
            throw unreadable(
                    YamlValue.place(file, e.getProblemMark()),
                    "not valid YAML: " + cause,
                    "Use plain spaces (no tabs or no-break spaces), and put quotes around a value that holds ': ' or starts with a sign such as * or @.");
        } catch (YamlEngineException e) {
            String cause = e.getCause() instanceof IOException inner ? FileErrors.reason(inner) : e.getMessage();
            throw unreadable(
                    file,
                    "cannot read the job file: " + cause,
                    "Save it as UTF-8 text of at most 3 million characters.");
        } catch (StackOverflowError e) {
            throw unreadable(file, "the file is nested too deeply", "A job has only a few levels; check the brackets.");
        }
    }

    private static LakeferryException unreadable(String place, String cause, String remedy) {
        return ErrorCode.INVALID_JOB.problem(cause, remedy).at(place).exception();
    }

    private static String name(YamlValue value) {
        String name = value.text().strip();
        if (name.isEmpty()
                || name.length() > MAX_NAME_CHARACTERS
                || name.chars().anyMatch(Character::isISOControl)) {
            throw value.invalid("the job's name is not usable", "Use one line of 1 to 200 characters.");
        }
        return name;
    }

    private static Endpoint endpoint(YamlValue value, String side, String directory) {
        YamlValue.Fields fields = value.fields(List.of("url", "user", "password", "accessToken"));
        String url = setting(fields.required("url")).strip();
        if (url.isEmpty()) {
            throw value.invalid("the url of the " + side + " is empty", "Give a JDBC URL or a folder.");
        }
        return new Endpoint(
                value.place() + ", " + side,
                url,
                fields.optional("user").map(JobFile::setting).orElse(null),
                fields.optional("password").map(JobFile::setting).orElse(null),
                fields.optional("accessToken").map(JobFile::setting).orElse(null),
                directory);
    }

    private static String setting(YamlValue value) {
        String text = value.text();
        if (text.matches("\\$\\{(?!env:|file:)[\\w:]*}.*")) {
            throw value.invalid("a reference must say where its value is", "Write ${env:NAME} or ${file:PATH}.");
        }
        return text;
    }
}
