package io.lakeferry.core.job;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code connections.yaml}. */
public final class ConnectionsFile {
    public static final String USUAL_NAME = "connections.yaml";

    private ConnectionsFile() {}

    /** Tells such a file from a job file. */
    public static boolean isOne(Path path) {
        YamlValue root = YamlFile.read(path, "the file");
        return root.isMapping() && root.entries("").containsKey("connections");
    }

    public static Map<String, NamedConnection> read(Path path) {
        Map<String, NamedConnection> connections = new LinkedHashMap<>();
        YamlFile.read(path, "the connections file")
                .fields(List.of("connections"))
                .required("connections")
                .entries("Write each connection as 'NAME: {url: ...}'.")
                .forEach((name, value) -> {
                    if (!NamedConnection.isUsableName(name)) {
                        throw value.invalid("the connection's name is not usable", NamedConnection.NAME_RULE);
                    }
                    connections.put(name, EndpointReader.definition(name, value, YamlFile.folderOf(path)));
                });
        return connections;
    }
}
