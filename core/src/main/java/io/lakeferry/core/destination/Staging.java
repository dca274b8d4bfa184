package io.lakeferry.core.destination;

/** Receives the batches of one attempt at a split, each a whole Parquet file. */
public interface Staging extends BatchOutput, AutoCloseable {
    /** Makes the batches durable and counts their rows. */
    StagedSplit finish();

    /** Deletes the batches, unless {@link #finish} succeeded. */
    @Override
    void close();
}
