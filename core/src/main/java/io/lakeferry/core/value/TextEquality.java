package io.lakeferry.core.value;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Which different texts a source holds equal, as it answered for one column.
 *
 * @param letters those that equal another letter
 * @param standIns for each of them, the first letter that it equals
 * @param padded whether spaces at the end do not count
 * @param numeric whether the text is a number, which is compared and ordered by its value
 */
public record TextEquality(String letters, String standIns, boolean padded, boolean numeric) {
    public static final TextEquality EXACT = new TextEquality("", "", false, false);
    public static final TextEquality NUMERIC = new TextEquality("", "", false, true);

    /** Whether, among the ASCII characters, just the small letters fold, each to its capital. */
    public boolean foldsAsciiToUpperCase() {
        String ascii = IntStream.range(1, 0x80).mapToObj(Character::toString).collect(joining());
        return folding().apply(ascii).equals(ascii.toUpperCase(Locale.ROOT));
    }

    /** Gives the one spelling that all equal texts share. */
    public UnaryOperator<String> folding() {
        if (numeric) {
            return text -> text.contains(".") && !text.contains("E") ? text.replaceFirst("\\.?0*$", "") : text;
        }
        char[] table = new char[letters.chars().max().orElse(-1) + 1];
        for (int i = 0; i < letters.length(); i++) {
            table[letters.charAt(i)] = standIns.charAt(i);
        }
        return text -> {
            char[] folded = text.toCharArray();
            int length = folded.length;
            while (padded && length > 0 && folded[length - 1] == ' ') {
                length--;
            }
            for (int i = 0; i < length; i++) {
                if (folded[i] < table.length && table[folded[i]] != 0) {
                    folded[i] = table[folded[i]];
                }
            }
            return new String(folded, 0, length);
        };
    }
}
