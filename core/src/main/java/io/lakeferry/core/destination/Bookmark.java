package io.lakeferry.core.destination;

import io.lakeferry.core.job.WatermarkSettings;
import io.lakeferry.core.job.WriteMode;
import io.lakeferry.core.source.FilePosition;
import io.lakeferry.core.source.LogPosition;
import io.lakeferry.core.source.Watermark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a commit leaves for the next run. This is a stored format: see docs/delta.md before changing it.
 *
 * @param fingerprint of the source that the rows came from
 * @param columns the folded names of the copied columns, grouped by the run that first brought them, oldest first
 */
public record Bookmark(
        WriteMode write,
        @Nullable String fingerprint,
        @Nullable Watermark watermark,
        @Nullable LogPosition log,
        List<List<String>> columns,
        @Nullable Reset reset,
        @Nullable FilePosition files) {
    /** For a table of which only the write mode is known. */
    public static Bookmark of(WriteMode write) {
        return new Bookmark(write, null, null, null, List.of(), null, null);
    }

    public Bookmark withReset(Reset newReset) {
        return new Bookmark(write, fingerprint, watermark, log, columns, newReset, files);
    }

    /** Whether the next run reads only a part of the source. */
    public boolean hasPosition() {
        return watermark != null || log != null || (files != null && files.read() != null);
    }

    /** Whether a watermark read starts at the highest value in the destination. */
    public static boolean goesOnFromDestination(@Nullable Bookmark last, WatermarkSettings settings) {
        if (last == null || (last.watermark() == null && last.reset() == null)) {
            return settings.startsFromDestination();
        }
        return last.reset() == Reset.KEEP_POSITION
                && (last.watermark() == null || !last.watermark().column().equalsIgnoreCase(settings.column()));
    }
}
