package io.lakeferry.core.job;

import io.lakeferry.core.error.FileErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** A job as a server keeps it: text that names its connections, and so holds no secret. */
public final class JobText {
    /** A piece of SQL, and what it runs against. */
    public record Statement(
            @Nullable Object connection, @Nullable Object table, Object sql) {}

    private final String text;
    private final YamlValue root;
    private final Map<String, Object> tree;

    /** @param file what messages call it */
    public JobText(String file, String text) {
        this.text = text;
        this.root = YamlFile.parse(file, text, "the job");
        this.tree = YamlTree.of(root);
    }

    public static JobText read(Path path) {
        try (InputStream input = Files.newInputStream(path)) {
            return decode(path.toString(), input.readNBytes(4 * YamlFile.MAX_CHARACTERS));
        } catch (IOException e) {
            throw YamlFile.unreadable(
                    path.toString(), "cannot read the file: " + FileErrors.reason(e), "Check the path.");
        }
    }

    /** From the bytes of a file. */
    public static JobText decode(String file, byte[] content) {
        StringWriter text = new StringWriter();
        try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(content))) {
            reader.transferTo(text);
        } catch (IOException e) {
            throw YamlFile.unreadable(file, "cannot read the file: " + FileErrors.reason(e), "Save it as UTF-8 text.");
        }
        return new JobText(file, text.toString());
    }

    public Job toJob(JobFile.Connections connections) {
        return JobFile.job(root, null, connections);
    }

    public String name() {
        return JobFile.name(new YamlValue.Fields(root, root.entries("")).required("name"));
    }

    public String text() {
        return text;
    }

    /** YAML stays as it was typed, comments included; JSON is rewritten. */
    public String toYaml() {
        return text.stripLeading().startsWith("{") ? YamlTree.toYaml(tree) : text;
    }

    /** Maps, lists and text. */
    public Map<String, Object> tree() {
        return tree;
    }

    /**
     * Of a valid job.
     *
     * @param side source or destination
     */
    public String connection(String side) {
        return String.valueOf(field(tree.get(side), "connection")).strip();
    }

    /** All the SQL of a valid job. */
    public Set<Statement> statements() {
        Set<Statement> statements = new HashSet<>();
        Object tables = tree.get("tables");
        List<@Nullable Object> owners =
                new ArrayList<>(tables instanceof List<?> list ? list : Collections.singletonList(tables));
        owners.add(tree.get("defaults"));
        owners.add(tree.get("tablesFrom"));
        for (Object owner : owners) {
            String side = "destination"
                            .equalsIgnoreCase(
                                    String.valueOf(field(owner, "side")).strip())
                    ? "destination"
                    : "source";
            for (String key : List.of("query", "where")) {
                Object sql = field(owner, key);
                if (sql != null) {
                    statements.add(
                            new Statement(connection(side), List.of(key, String.valueOf(field(owner, "from"))), sql));
                }
            }
        }
        return statements;
    }

    private static @Nullable Object field(@Nullable Object mapping, String key) {
        return mapping instanceof Map<?, ?> map ? map.get(key) : null;
    }
}
