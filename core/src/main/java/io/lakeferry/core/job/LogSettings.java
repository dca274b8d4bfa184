package io.lakeferry.core.job;

import org.jspecify.annotations.Nullable;

/**
 * How a job reads its source's log.
 *
 * @param owner tells the job from others, also from one of the same name with another destination
 * @param slot null for one that is named after the owner
 * @param maxRetainedBytes how much log a failing table may hold back in the source
 */
public record LogSettings(
        String owner,
        Method method,
        String publication,
        @Nullable String slot,
        long maxRetainedBytes) {
    static final String DEFAULT_PUBLICATION = "lakeferry";
    static final long DEFAULT_MAX_RETAINED_BYTES = 10_000_000_000L;

    public enum Method {
        LOG("log"),
        CHANGE_TRACKING("changeTracking");

        private final String word;

        Method(String word) {
            this.word = word;
        }

        @Override
        public String toString() {
            return word;
        }
    }
}
