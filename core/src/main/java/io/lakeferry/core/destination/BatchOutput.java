package io.lakeferry.core.destination;

/** A series of batches, written as bytes. A batch starts with its first byte. */
public interface BatchOutput {
    void write(byte[] bytes, int offset, int length);

    void endBatch();
}
