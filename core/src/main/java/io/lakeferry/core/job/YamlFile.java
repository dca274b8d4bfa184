package io.lakeferry.core.job;

import static java.util.Objects.requireNonNull;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.FileErrors;
import io.lakeferry.core.error.LakeferryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Turns YAML or JSON into values that know their line. */
final class YamlFile {
    static final int MAX_CHARACTERS = 3_000_000;

    private YamlFile() {}

    /** @param what the whole of it is called in messages */
    static YamlValue read(Path path, String what) {
        try (InputStream input = Files.newInputStream(path)) {
            return compose(path.toString(), what, composer -> composer.composeInputStream(input));
        } catch (IOException e) {
            throw unreadable(path.toString(), "cannot read the file: " + FileErrors.reason(e), "Check the path.");
        }
    }

    static YamlValue parse(String file, String text, String what) {
        return compose(file, what, composer -> composer.composeString(text));
    }

    static String folderOf(Path path) {
        return requireNonNull(path.toAbsolutePath().getParent()).normalize().toString();
    }

    private static YamlValue compose(String file, String what, Function<Compose, Optional<Node>> reading) {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setCodePointLimit(MAX_CHARACTERS)
                .setMaxAliasesForCollections(2 * Job.MAX_TABLES)
                .build();
        try {
            Node root = reading.apply(new Compose(settings))
                    .orElseThrow(() ->
                            unreadable(file, "the file is empty", "A job needs name, source, destination and tables."));
            return new YamlValue(file, what, root, root);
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
                    file, "cannot read the file: " + cause, "Save it as UTF-8 text of at most 3 million characters.");
        } catch (StackOverflowError e) {
            throw unreadable(file, "the file is nested too deeply", "A job has only a few levels; check the brackets.");
        }
    }

    static LakeferryException unreadable(String place, String cause, String remedy) {
        return ErrorCode.INVALID_JOB.problem(cause, remedy).at(place).exception();
    }
}
