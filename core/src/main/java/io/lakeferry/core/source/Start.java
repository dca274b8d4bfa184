package io.lakeferry.core.source;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.type.Column;
import java.util.List;
import java.util.Optional;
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

    /**
     * @param last null if no earlier load has any bearing on this one
     * @param fingerprint of the source that the position belongs to; null to accept whatever has changed in it
     * @param textColumns the destination's
     * @param verifies whether the rows are only compared
     */
    record InFiles(
            @Nullable FilePosition last, @Nullable String fingerprint, List<String> textColumns, boolean verifies)
            implements Start {
        public static InFiles of(Start start) {
            return start instanceof InFiles files ? files : new InFiles(null, null, List.of(), false);
        }

        /** What the table has of the source with this fingerprint. */
        public Optional<String> read(String ofSource) {
            return Optional.ofNullable(last)
                    .map(FilePosition::read)
                    .filter(read -> fingerprint == null || fingerprint.equals(ofSource));
        }

        public boolean acceptsChanges() {
            return fingerprint == null && last != null && last.read() != null;
        }

        /** A destination may have replaced the signs in a name. */
        public boolean isText(String column) {
            return textColumns.stream().map(InFiles::plain).anyMatch(plain(column)::equals);
        }

        private static String plain(String name) {
            return Column.fold(name).replaceAll("[\\s,;{}()=]", "_");
        }
    }
}
