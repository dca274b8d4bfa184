package io.lakeferry.core.error;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A failure as the user sees it.
 *
 * @param place from the outside in; each layer adds what it knows with {@link #at}
 * @param detail the only part that may hold row values, and so is kept out of public events
 */
public record Problem(
        ErrorCode code,
        String place,
        String cause,
        String remedy,
        @Nullable String detail) {
    /** Puts any exception into words; those that were not foreseen become internal errors. */
    public static Problem of(Throwable failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof LakeferryException known) {
                return known.problem();
            }
            if (link instanceof OutOfMemoryError) {
                return ErrorCode.OUT_OF_MEMORY.problem(
                        "the Java heap is too small for these rows", "Raise the heap with -Xmx in JAVA_OPTS.");
            }
        }
        return ErrorCode.INTERNAL
                .problem(
                        "unexpected " + failure.getClass().getSimpleName(),
                        "This is a fault in Lakeferry; please report it.")
                .withDetail(failure.getMessage());
    }

    public Problem at(String outerPlace) {
        return new Problem(code, place.isEmpty() ? outerPlace : outerPlace + ", " + place, cause, remedy, detail);
    }

    public Problem withDetail(@Nullable String newDetail) {
        return new Problem(code, place, cause, remedy, newDetail);
    }

    /** Applies {@code change} to the parts that may quote an outside system. */
    public Problem rewrite(UnaryOperator<String> change) {
        return new Problem(code, place, change.apply(cause), remedy, detail == null ? null : change.apply(detail));
    }

    public LakeferryException exception() {
        return new LakeferryException(this);
    }

    public String describe() {
        return (place.isEmpty() ? "" : place + ": ") + cause + (detail == null ? "" : " (" + detail + ")") + "\n  "
                + remedy;
    }

    /** For logs, in which a name or a database's message must not start a line of its own. */
    public String inOneLine() {
        return describe().replaceAll("[\\p{Cc}\\u2028\\u2029]+ *", " ");
    }
}
