package io.lakeferry.core.job;

import static java.util.stream.Collectors.joining;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A YAML node that knows its place in the file. Scalars stay the text that was typed: {@code 007} is not 7. */
final class YamlValue {
    private static final int MAX_SQL_CHARACTERS = 100_000;
    private static final Pattern DURATION = Pattern.compile("(?i)(\\d{1,6}) ?([smhd])");

    private final String file;
    private final String key;
    private final Node node;
    private final Node anchor;

    /** @param anchor the node whose line messages name: the key, where there is one */
    YamlValue(String file, String key, Node node, Node anchor) {
        this.file = file;
        this.key = key;
        this.node = node;
        this.anchor = anchor;
    }

    /** A value that comes from elsewhere than a file. */
    static YamlValue of(String place, String key, String text) {
        Node node = new ScalarNode(Tag.STR, text, ScalarStyle.DOUBLE_QUOTED);
        return new YamlValue(place, key, node, node);
    }

    static YamlValue of(String place, String key, List<String> texts) {
        Node node = new SequenceNode(
                Tag.SEQ, texts.stream().map(text -> of(place, key, text).node).toList(), FlowStyle.FLOW);
        return new YamlValue(place, key, node, node);
    }

    /** The reverse of {@link #toYaml}. All of the value is at the one place. */
    static YamlValue parse(String place, String key, String yaml) {
        Node node = new Compose(LoadSettings.builder()
                        .setSchema(new CoreSchema())
                        .setUseMarks(false)
                        .build())
                .composeString(yaml)
                .orElseThrow();
        return new YamlValue(place, key, node, node);
    }

    String toYaml() {
        return YamlTree.present(node);
    }

    int number(int lowest, int highest) {
        String typed = text().strip();
        if (!typed.matches("0*\\d{1,9}") || Integer.parseInt(typed) < lowest || Integer.parseInt(typed) > highest) {
            throw invalid(
                    "'" + typed + "' is not a value of " + key,
                    "Use a whole number from " + lowest + " to " + highest + ".");
        }
        return Integer.parseInt(typed);
    }

    Duration duration() {
        Matcher parts = DURATION.matcher(text().strip());
        if (!parts.matches()) {
            throw invalid(
                    "'" + text() + "' is not a length of time", "Write a whole number and a unit: 30s, 15m, 2h or 7d.");
        }
        String unit = parts.group(2).toUpperCase(Locale.ROOT);
        return Duration.parse((unit.equals("D") ? "P" : "PT") + parts.group(1) + unit);
    }

    static String place(String file, Optional<Mark> mark) {
        return file + mark.map(start -> ":" + (start.getLine() + 1)).orElse("");
    }

    String place() {
        return place(file, anchor.getStartMark());
    }

    LakeferryException invalid(String cause, String remedy) {
        return ErrorCode.INVALID_JOB.problem(cause, remedy).at(place()).exception();
    }

    boolean isEmpty() {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && (scalar.getValue().isEmpty() || node.getTag().equals(Tag.NULL));
    }

    /** YAML reads the start of {@code !abc def} as a tag, and would drop it from the value. */
    private boolean hasOwnTag() {
        return !node.getTag().getValue().startsWith(Tag.PREFIX)
                && !node.getTag().equals(Tag.ENV_TAG);
    }

    String text() {
        if (!(node instanceof ScalarNode scalar)) {
            throw invalid(
                    key + " must be a single value",
                    "Put the value in quotes if it starts with [ or {, or holds ': '.");
        }
        if (isEmpty() || hasOwnTag()) {
            throw invalid(
                    key + " has no value",
                    "Give it one (in quotes if it is null or starts with #, ! or &), or remove the line.");
        }
        return scalar.getValue();
    }

    <E extends Enum<E>> E choice(Class<E> type) {
        String typed = text().strip();
        List<E> choices = List.of(type.getEnumConstants());
        return choices.stream()
                .filter(choice -> choice.toString().equalsIgnoreCase(typed))
                .findFirst()
                .orElseThrow(() -> invalid(
                        "'" + typed + "' is not a value of " + key,
                        "Use " + choices.stream().map(E::toString).collect(joining(" or ")) + "."));
    }

    boolean flag() {
        String typed = text().strip().toLowerCase(Locale.ROOT);
        if (!typed.matches("true|yes|on|false|no|off")) {
            throw invalid("'" + text() + "' is not a value of " + key, "Use true or false.");
        }
        return typed.matches("true|yes|on");
    }

    /** The name of a column. */
    String name() {
        if (text().isBlank()) {
            throw invalid(key + " is empty", "Give a column's name.");
        }
        return text();
    }

    List<String> names() {
        return filledItems().stream().map(YamlValue::name).toList();
    }

    String sql() {
        String sql = text();
        if (sql.isBlank() || sql.length() > MAX_SQL_CHARACTERS) {
            throw invalid(key + " has " + sql.strip().length() + " characters", "Give SQL of at most 100,000.");
        }
        return sql;
    }

    boolean isList() {
        return node instanceof SequenceNode;
    }

    boolean isMapping() {
        return node instanceof MappingNode;
    }

    List<YamlValue> filledItems() {
        if (items().isEmpty()) {
            throw invalid(key + " has no value", "Give it one, or remove the line.");
        }
        return items();
    }

    /** A single item counts as a list of one. */
    List<YamlValue> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> new YamlValue(file, "an item of " + key, item, item))
                    .toList();
        }
        return isEmpty() ? List.of() : List.of(this);
    }

    Fields fields(List<String> knownKeys) {
        String known = "The keys here are " + String.join(", ", knownKeys) + ".";
        Map<String, YamlValue> values = entries(known);
        values.forEach((name, value) -> {
            if (!knownKeys.contains(name)) {
                // `password:secret` in braces is read as one key; only what looks like a key is repeated.
                throw value.invalid(
                        "unknown key '" + name.replaceFirst("(?s)[:=].*", ":...") + "' in " + key,
                        name.matches("\\d+\\)") ? "Put a type with a comma in quotes: \"decimal(10,2)\"." : known);
            }
        });
        return new Fields(this, values);
    }

    /** In the order of the file. */
    Map<String, YamlValue> entries(String remedy) {
        Map<String, YamlValue> values = new LinkedHashMap<>();
        if (isEmpty()) {
            return values;
        }
        if (!(node instanceof MappingNode mapping)) {
            throw invalid(key + " must be written as 'key: value' lines", remedy);
        }
        for (NodeTuple tuple : mapping.getValue()) {
            YamlValue keyNode = new YamlValue(file, "a key", tuple.getKeyNode(), tuple.getKeyNode());
            String name = keyNode.name();
            if (values.put(name, new YamlValue(file, name, tuple.getValueNode(), tuple.getKeyNode())) != null) {
                throw keyNode.invalid(
                        name.replaceFirst("(?s)[:=].*", ":...") + " is given twice",
                        "Keep one; a new table starts with '- '.");
            }
        }
        return values;
    }

    record Fields(YamlValue owner, Map<String, YamlValue> values) {
        Optional<YamlValue> optional(String name) {
            return Optional.ofNullable(values.get(name));
        }

        YamlValue required(String name) {
            return optional(name)
                    .orElseThrow(() -> owner.invalid(owner.key + " has no " + name, "Add '" + name + ":'."));
        }
    }
}
