package io.lakeferry.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathPatternTest {
    @ParameterizedTest
    @CsvSource({
        "*.csv, A.CSV, true",
        "*.csv, x/a.csv, false",
        "*.csv, _a.csv, false",
        "_*.csv, _a.csv, true",
        "a?.csv, a😀.csv, true",
        "a?.csv, a.csv, false",
        "**/*.csv, a.csv, true",
        "x/**/b*b.csv, x/1/2/bobb.csv, true",
        "**/*.csv, .git/a.csv, false",
        "./x/, x/y/a.csv, true",
        "x, xy/a.csv, false",
        "x, x/_SUCCESS, false",
        "., a, true"
    })
    void selects(String pattern, String path, boolean selected) {
        assertThat(PathPattern.parse(pattern).orElseThrow().matches(path)).isEqualTo(selected);
    }

    @Test
    void tellsWhichFoldersAreWorthListing() {
        PathPattern pattern = PathPattern.parse("in/20*/*.csv").orElseThrow();

        assertThat(pattern.fixedStart()).isEqualTo("in");
        assertThat(Stream.of("in", "in/2024", "in/old", "in/2024/deeper").filter(pattern::mayMatchBelow))
                .containsExactly("in", "in/2024");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../a", "a/../../b", "/etc/passwd", "s3://bucket/a", "a\\..\\b", " "})
    void refusesWhatCouldLeadOutside(String path) {
        assertThat(PathPattern.parse(path)).isEmpty();
    }
}
