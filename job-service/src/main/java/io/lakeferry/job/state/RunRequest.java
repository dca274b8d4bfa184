package io.lakeferry.job.state;

import io.lakeferry.core.event.Trigger;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.source.Start;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked wish for a run.
 *
 * @param tables the {@code to} names, or null for all
 * @param renewals how many retries or continuous runs have come before
 * @param notBefore null for at once
 */
public record RunRequest(
        Job job,
        String key,
        Trigger trigger,
        @Nullable List<String> tables,
        Start.@Nullable Between repair,
        int renewals,
        @Nullable Instant notBefore) {}
