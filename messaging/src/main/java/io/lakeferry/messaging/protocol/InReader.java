package io.lakeferry.messaging.protocol;

/**
 * A table's place in a log's reader.
 *
 * @param reader the lease under which an extractor holds it
 * @param table its index in the run
 */
public record InReader(Lease reader, int table) {}
