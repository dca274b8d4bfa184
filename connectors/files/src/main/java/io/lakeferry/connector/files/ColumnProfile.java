package io.lakeferry.connector.files;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the values of one column have looked like. Profiles add up in any order. */
final class ColumnProfile {
    private static final int ENOUGH_TEXTS = 20;

    private final String name;
    private int looks;
    private int wholeDigits;
    private int scale;

    /** A value that can be read in two ways. */
    private @Nullable Doubt doubt;

    private long texts;
    private long others;
    private @Nullable String firstText;

    record Doubt(String place, String value) {}

    ColumnProfile(String name) {
        this.name = name;
    }

    /** The reverse of {@link #stored}. */
    static ColumnProfile parse(String name, String stored) {
        ColumnProfile profile = new ColumnProfile(name);
        List<String> words = List.of(stored.split(" ", -1));
        profile.see(Stream.of(Look.values())
                .filter(look -> words.contains(look.name()))
                .mapToInt(Look::bit)
                .sum());
        profile.seeDigits(Integer.parseInt(words.get(0)), Integer.parseInt(words.get(1)));
        return profile;
    }

    String stored() {
        return wholeDigits + " " + scale
                + Stream.of(Look.values())
                        .filter(this::has)
                        .map(look -> " " + look.name())
                        .collect(joining());
    }

    void add(ColumnProfile other) {
        see(other.looks);
        seeDigits(other.wholeDigits, other.scale);
        doubt = doubt == null ? other.doubt : doubt;
        firstText = firstText == null ? other.firstText : firstText;
        texts += other.texts;
        others += other.others;
    }

    void see(int more) {
        looks |= more;
    }

    /** Takes the look of one value. */
    void see(int look, String path, TextRow row) {
        looks |= look;
        if (look != Look.TEXT.bit()) {
            others += look == 0 ? 0 : 1;
        } else if (texts++ == 0) {
            firstText = path + ":" + row.line();
        }
    }

    /** Whether there is no need to look at further values. */
    boolean isPlainlyText() {
        return texts >= ENOUGH_TEXTS;
    }

    /** Where a text stands in a column of which a good part looks like something else. */
    Optional<String> strayText() {
        return Optional.ofNullable(firstText).filter(place -> 2 * others > texts);
    }

    void seeDigits(int whole, int fraction) {
        wholeDigits = Math.max(wholeDigits, whole);
        scale = Math.max(scale, fraction);
    }

    void doubt(String path, TextRow row, int cell) {
        if (doubt == null) {
            doubt = new Doubt(path + ":" + row.line(), row.text(cell));
        }
    }

    String name() {
        return name;
    }

    int looks() {
        return looks;
    }

    boolean has(Look look) {
        return (looks & look.bit()) != 0;
    }

    int wholeDigits() {
        return wholeDigits;
    }

    int scale() {
        return scale;
    }

    @Nullable
    Doubt doubt() {
        return doubt;
    }
}
