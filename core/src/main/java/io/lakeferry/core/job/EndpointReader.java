package io.lakeferry.core.job;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a job's source or destination, which is spelled out or names a connection. */
final class EndpointReader {
    private static final List<String> DEFINING_KEYS = List.of("url", "user", "password", "accessToken", "pool");
    private static final List<String> NAMING_KEYS = List.of("connection", "path");

    private EndpointReader() {}

    /** @param directory where relative paths start; null on a server, where a job must name a connection */
    static NamedConnection side(
            String side, YamlValue value, @Nullable String directory, JobFile.Connections connections) {
        if (value.isMapping() && value.entries("").containsKey("connection")) {
            return named(side, value.fields(NAMING_KEYS), connections);
        }
        if (directory == null) {
            throw value.invalid(
                    "on a server, the " + side + " must name a saved connection",
                    "Have an admin save one, and write '" + side + ": {connection: NAME}'.");
        }
        return definition(side, value, directory);
    }

    static NamedConnection definition(String name, YamlValue value, String directory) {
        YamlValue.Fields fields = value.fields(DEFINING_KEYS);
        String url = setting(fields.required("url")).strip();
        if (url.isEmpty()) {
            throw value.invalid("the url of the " + name + " is empty", "Give a JDBC URL or a folder.");
        }
        Function<String, @Nullable String> optional =
                key -> fields.optional(key).map(EndpointReader::setting).orElse(null);
        return new NamedConnection(
                name,
                new Endpoint(
                        value.place() + ", " + name,
                        url,
                        optional.apply("user"),
                        optional.apply("password"),
                        optional.apply("accessToken"),
                        directory,
                        0),
                fields.optional("pool").map(pool -> pool.name().strip()).orElse(null));
    }

    private static String setting(YamlValue value) {
        String text = value.text();
        if (Endpoint.isVagueReference(text)) {
            throw value.invalid("a reference must say where its value is", "Write ${env:NAME} or ${file:PATH}.");
        }
        return text;
    }

    private static NamedConnection named(String side, YamlValue.Fields fields, JobFile.Connections connections) {
        YamlValue name = fields.required("connection");
        NamedConnection found = connections
                .find(name.text().strip())
                .orElseThrow(
                        () -> name.invalid(
                                "there is no connection named " + name.text(),
                                "Define it in " + ConnectionsFile.USUAL_NAME
                                        + " beside the job or in the file that --connections names; on a server, have an admin save it."));
        Endpoint root = found.endpoint();
        String url = fields.optional("path").map(path -> below(root, path)).orElse(root.url());
        int depth = fields.optional("path")
                .map(path -> (int) Stream.of(path.text().strip().split("/", -1))
                        .filter(part -> !part.isEmpty())
                        .count())
                .orElse(0);
        return new NamedConnection(
                found.name(),
                new Endpoint(
                        fields.owner().place() + ", " + side,
                        url,
                        root.user(),
                        root.password(),
                        root.accessToken(),
                        root.baseDirectory(),
                        depth),
                found.pool());
    }

    /** The signs that are refused could end a URL's path, or start a reference, an escape or an option. */
    private static String below(Endpoint root, YamlValue value) {
        if (root.url().startsWith("jdbc:") || root.url().startsWith("${")) {
            throw value.invalid("'path' needs a connection whose url is spelled out as a folder", "Remove it.");
        }
        String path = value.text().strip().replaceFirst("/$", "");
        if (Stream.of(path.split("/", -1))
                .anyMatch(part -> !part.matches("[^\\\\:;?#%$@*\\p{Cc}]+") || part.matches("[. ]+"))) {
            throw value.invalid(
                    "the path must stay inside its connection",
                    "Write folder names with / between them: no '..', no leading /, and none of \\ : ; ? # % $ @ *.");
        }
        int options = root.url().matches("(?s).*(://.*\\?|[?&]format=).*")
                        && root.url().contains("?")
                ? root.url().indexOf('?')
                : root.url().length();
        return root.url().substring(0, options).replaceFirst("/$", "") + "/" + path
                + root.url().substring(options);
    }
}
