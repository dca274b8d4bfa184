package io.lakeferry.core.job;

import org.jspecify.annotations.Nullable;

/** A column that says how its row came, or that holds a {@code constant}. */
public record AuditColumn(
        String name, @Nullable Fact fact, @Nullable String constant) {
    public enum Fact {
        EXTRACTION_TIME("extractionTime"),
        JOB("job"),
        RUN("run"),
        WINDOW_START("windowStart"),
        WINDOW_END("windowEnd"),
        SOURCE("source");

        private final String word;

        Fact(String word) {
            this.word = word;
        }

        @Override
        public String toString() {
            return word;
        }
    }
}
