package io.lakeferry.core.source;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.job.LogSettings;
import org.jspecify.annotations.Nullable;

/** Which rows an incremental read takes. Values other than a {@link Watermark}'s are as the user typed them. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Start {
    record Everything() implements Start {}

    record At(String value) implements Start {}

    /** @param fingerprint of the source that the position belongs to; another is read in full. Null for any source */
    record After(Watermark position, @Nullable String fingerprint) implements Start {}

    /** A window, both ends included, that leaves the position alone. */
    record Between(@Nullable String from, @Nullable String to) implements Start {}

    /**
     * @param position null to load the table
     * @param fingerprint of the source that the position belongs to; null to accept whatever has changed in it
     * @param trial whether the source is to be left as it is, and the plan will not be carried out
     */
    record InLog(
            LogSettings settings,
            @Nullable LogPosition position,
            @Nullable String fingerprint,
            boolean trial) implements Start {
        public InLog afresh() {
            return new InLog(settings, null, null, trial);
        }
    }
}
