package io.lakeferry.connector.delta;

import io.lakeferry.core.destination.Load;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A data file's name says which load staged it, and so whether it can still be committed. */
record DataFileName(long baseToken, long token, int split, int attempt, int batch) {
    private static final Pattern SYNTAX = Pattern.compile(
            "part-(\\d{1,18})-(\\d{1,18})-(\\d{1,9})-(\\d{1,9})-(\\d{1,9})\\.lakeferry\\.zstd\\.parquet");

    static DataFileName of(Load load, int split, int attempt, int batch) {
        return new DataFileName(load.baseToken(), load.token(), split, attempt, batch);
    }

    /** What the names of all files of a load start with. */
    static String prefix(Load load) {
        return prefix(load.baseToken(), load.token());
    }

    private static String prefix(long baseToken, long token) {
        return "part-" + baseToken + "-" + token + "-";
    }

    static Stream<String> allIn(String text) {
        return SYNTAX.matcher(text).results().map(MatchResult::group);
    }

    static Optional<DataFileName> parse(String name) {
        Matcher parts = SYNTAX.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return Optional.of(new DataFileName(
                Long.parseLong(parts.group(1)),
                Long.parseLong(parts.group(2)),
                Integer.parseInt(parts.group(3)),
                Integer.parseInt(parts.group(4)),
                Integer.parseInt(parts.group(5))));
    }

    @Override
    public String toString() {
        return prefix(baseToken, token) + split + "-" + attempt + "-" + batch + ".lakeferry.zstd.parquet";
    }
}
