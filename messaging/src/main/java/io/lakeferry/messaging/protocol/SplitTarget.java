package io.lakeferry.messaging.protocol;

import io.lakeferry.core.destination.Load;

/** Where the rows of a split are staged. */
public record SplitTarget(SealedEndpoint destination, Load load, int split) {}
