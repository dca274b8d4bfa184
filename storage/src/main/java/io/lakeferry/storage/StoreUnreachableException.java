package io.lakeferry.storage;

import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The store gave no answer, or one that says to try later. A write may have taken effect, or may yet. */
public final class StoreUnreachableException extends IOException {
    private static final long serialVersionUID = 1;

    public StoreUnreachableException(String reason) {
        super(reason);
    }

    public static Optional<Throwable> behind(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(StoreUnreachableException.class::isInstance)
                .findFirst();
    }
}
