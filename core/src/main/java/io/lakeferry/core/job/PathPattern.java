package io.lakeferry.core.job;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A path below a folder. Within one name {@code *} is any text and {@code ?} one character, in any letter case;
 * {@code **} is any number of folders. A wildcard passes over names that start with a dot, an underscore or a tilde.
 */
public record PathPattern(List<String> parts) {
    private static final int MAX_LENGTH = 1000;
    private static final String ANY_FOLDERS = "**";

    /** Empty unless the path stays below its folder. */
    public static Optional<PathPattern> parse(String text) {
        List<String> parts = Stream.of(text.split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
        return text.isBlank()
                        || text.length() > MAX_LENGTH
                        || text.matches("(?s)/.*|.*(:/|\\\\|\\p{Cntrl}).*")
                        || parts.contains("..")
                ? Optional.empty()
                : Optional.of(new PathPattern(parts));
    }

    private static boolean isWild(String part) {
        return part.contains("*") || part.contains("?");
    }

    public boolean hasWildcard() {
        return parts.stream().anyMatch(PathPattern::isWild);
    }

    /** The parts before the first wildcard. */
    public String fixedStart() {
        return parts.stream().takeWhile(part -> !isWild(part)).collect(joining("/"));
    }

    /** A path without wildcards may name a folder, and then stands for all files below it. */
    public boolean matches(String path) {
        return reached(path).get(expanded().size());
    }

    public boolean mayMatchBelow(String folder) {
        return reached(folder).previousSetBit(expanded().size() - 1) >= 0;
    }

    private List<String> expanded() {
        return hasWildcard()
                ? parts
                : Stream.concat(parts.stream(), Stream.of(ANY_FOLDERS)).toList();
    }

    /** The numbers of parts that the path can have used up. */
    private BitSet reached(String path) {
        List<String> pattern = expanded();
        BitSet states = new BitSet();
        states.set(0);
        skipEmptyMatches(pattern, states);
        for (String name : path.split("/", -1)) {
            BitSet next = new BitSet();
            states.stream()
                    .filter(part -> part < pattern.size() && matchesName(pattern.get(part), name))
                    .forEach(part -> next.set(pattern.get(part).equals(ANY_FOLDERS) ? part : part + 1));
            skipEmptyMatches(pattern, next);
            states = next;
        }
        return states;
    }

    private static void skipEmptyMatches(List<String> pattern, BitSet states) {
        for (int part = 0; part < pattern.size(); part++) {
            if (states.get(part) && pattern.get(part).equals(ANY_FOLDERS)) {
                states.set(part + 1);
            }
        }
    }

    private static boolean matchesName(String part, String name) {
        if (!isWild(part)) {
            return part.equals(name);
        }
        if (name.isEmpty() || ("._~".indexOf(name.charAt(0)) >= 0 && part.charAt(0) != name.charAt(0))) {
            return false;
        }
        int[] pattern = part.toLowerCase(Locale.ROOT).codePoints().toArray();
        int[] text = name.toLowerCase(Locale.ROOT).codePoints().toArray();
        // Going back to the last star alone is enough, and cannot take as long as a regex could.
        int at = 0;
        for (int read = 0, star = -1, resume = 0; read < text.length; ) {
            if (at < pattern.length && pattern[at] == '*') {
                star = at++;
                resume = read;
            } else if (at < pattern.length && (pattern[at] == '?' || pattern[at] == text[read])) {
                at++;
                read++;
            } else if (star >= 0) {
                at = star + 1;
                read = ++resume;
            } else {
                return false;
            }
        }
        return Arrays.stream(pattern, at, pattern.length).allMatch(character -> character == '*');
    }

    @Override
    public String toString() {
        return parts.isEmpty() ? "." : String.join("/", parts);
    }
}
