package io.lakeferry.core.job;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** YAML as plain maps, lists and the text that was typed, with its aliases spelled out; and back. */
final class YamlTree {
    private static final int MAX_DEPTH = 16;

    private long room = 2L * YamlFile.MAX_CHARACTERS;

    private YamlTree() {}

    /** Refuses what its aliases would blow up. Keys without a value are left out. */
    static Map<String, Object> of(YamlValue root) {
        return new YamlTree().mapping(root, 0);
    }

    private Map<String, Object> mapping(YamlValue value, int depth) {
        Map<String, Object> entries = new LinkedHashMap<>();
        value.entries("A job needs name, source, destination and tables.").forEach((key, entry) -> {
            room -= key.length();
            if (!entry.isEmpty()) {
                entries.put(key, any(entry, depth + 1));
            }
        });
        return entries;
    }

    private Object any(YamlValue value, int depth) {
        if (depth > MAX_DEPTH || --room < 0) {
            throw value.invalid(
                    "the job is nested too deeply, or too large once its aliases are spelled out",
                    "A job has at most " + MAX_DEPTH + " levels and 6 million characters.");
        }
        if (value.isMapping()) {
            return mapping(value, depth);
        }
        if (value.isList()) {
            return value.items().stream().map(item -> any(item, depth + 1)).toList();
        }
        room -= value.text().length();
        return value.text();
    }

    static String toYaml(Map<String, Object> tree) {
        return present(node(tree));
    }

    static String present(Node node) {
        DumpSettings settings = DumpSettings.builder()
                .setSchema(new CoreSchema())
                .setSplitLines(false)
                .setIndicatorIndent(2)
                .setIndentWithIndicator(true)
                .build();
        return new Present(settings)
                .emitToString(new Serialize(settings).serializeOne(node).iterator());
    }

    private static Node node(Object value) {
        if (value instanceof Map<?, ?> map) {
            return new MappingNode(
                    Tag.MAP,
                    map.entrySet().stream()
                            .map(entry -> new NodeTuple(node(entry.getKey()), node(entry.getValue())))
                            .toList(),
                    FlowStyle.BLOCK);
        }
        if (value instanceof List<?> list) {
            return new SequenceNode(
                    Tag.SEQ,
                    list.stream().map(YamlTree::node).toList(),
                    list.stream().allMatch(String.class::isInstance) ? FlowStyle.FLOW : FlowStyle.BLOCK);
        }
        String text = value.toString();
        // Under their own tags these need no quotes.
        Tag tag = text.matches("true|false") ? Tag.BOOL : text.matches("[0-9]+") ? Tag.INT : Tag.STR;
        // The library quotes what a style cannot hold, but overlooks these line breaks, and a reference within
        // brackets.
        boolean tricky = text.contains("${")
                || text.chars()
                        .anyMatch(sign ->
                                sign != '\n' && (Character.isISOControl(sign) || sign == 0x2028 || sign == 0x2029));
        return new ScalarNode(
                tag,
                text,
                tricky ? ScalarStyle.DOUBLE_QUOTED : text.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN);
    }
}
