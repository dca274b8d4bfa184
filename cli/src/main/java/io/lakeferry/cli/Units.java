package io.lakeferry.cli;

import java.util.List;
import java.util.Locale;

/** Figures for people, the same in every locale. */
final class Units {
    private static final List<String> BYTE_UNITS = List.of("B", "kB", "MB", "GB", "TB");

    private Units() {}

    static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    static String count(long value, String noun) {
        return number(value) + " " + noun + (value == 1 ? "" : "s");
    }

    static String seconds(long milliseconds) {
        return String.format(Locale.ROOT, "%.1f s", milliseconds / 1000.0);
    }

    static String bytes(long bytes) {
        int unit = Math.min(BYTE_UNITS.size() - 1, (Long.toString(bytes).length() - 1) / 3);
        return unit == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, unit), BYTE_UNITS.get(unit));
    }
}
