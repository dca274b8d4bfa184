package io.lakeferry.storage;

import java.io.IOException;
import java.io.OutputStream;

/** A file on its way into a store. Memory does not grow with its size. */
public abstract class Upload extends OutputStream {
    /**
     * Makes the file visible and durable.
     *
     * @throws FileAlreadyExistsException if its name had to be free. The file there may be this one, if a request was repeated
     * @throws StoreUnreachableException if the file may have appeared, or may yet
     */
    public abstract void complete() throws IOException;

    @Override
    public final void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public abstract void write(byte[] bytes, int offset, int length) throws IOException;

    /** Discards the file, unless it was completed. */
    @Override
    public abstract void close() throws IOException;
}
