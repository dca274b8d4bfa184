package io.lakeferry.batches;

/** The bytes of variable size that the columns of a writer have taken since its last page. */
final class ByteCount {
    private long bytes;

    void add(long more) {
        bytes += more;
    }

    long get() {
        return bytes;
    }

    void reset() {
        bytes = 0;
    }
}
