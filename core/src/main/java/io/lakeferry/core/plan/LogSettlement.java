package io.lakeferry.core.plan;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.source.ChangeLog;
import io.lakeferry.core.source.Source;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Tells a source, after a run, how much of its log the job's tables still need.
 *
 * @param positions by the tables' indexes; a table that has none is left out, and one that could not be asked has {@link #UNKNOWN}
 * @param failed the tables that may be given up
 */
public record LogSettlement(LogSettings settings, Map<Integer, String> positions, Set<Integer> failed) {
    public static final String UNKNOWN = "";

    public record Outcome(Set<Integer> detached, @Nullable Long retainedBytes) {}

    public Outcome carryOut(Source source, Cancellation cancellation) {
        ChangeLog log = source.log(settings);
        ChangeLog.Retention retention = log.retention(cancellation).orElse(null);
        if (retention == null) {
            return new Outcome(Set.of(), null);
        }
        Set<Integer> detached = new TreeSet<>();
        String needed = retention.end();
        for (Map.Entry<Integer, String> table : positions.entrySet()) {
            String at = table.getValue().equals(UNKNOWN) ? retention.acknowledged() : table.getValue();
            // One that the source has passed was given up before.
            if (at.compareTo(retention.acknowledged()) < 0) {
                continue;
            }
            if (failed.contains(table.getKey()) && retention.bytesAfter(at) > settings.maxRetainedBytes()) {
                detached.add(table.getKey());
            } else if (at.compareTo(needed) < 0) {
                needed = at;
            }
        }
        log.acknowledge(needed, cancellation);
        return new Outcome(
                detached,
                log.retention(cancellation).map(ChangeLog.Retention::bytes).orElse(null));
    }
}
