package io.lakeferry.messaging.protocol;

import java.util.UUID;

/** One attempt at a task. Only the latest attempt's result is accepted. */
public record Lease(UUID task, int attempt) {}
