package io.lakeferry.core.destination;

import java.time.Instant;

/** What a table's last commit by Lakeferry says of itself. */
public record Position(String job, String runId, long token, Instant committedAt, Bookmark bookmark) {}
