package io.lakeferry.core.error;

/** A failure that has been put into words for the user. Any other exception is a bug. */
public final class LakeferryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Problem problem;

    LakeferryException(Problem problem) {
        super(problem.describe());
        this.problem = problem;
    }

    public Problem problem() {
        return problem;
    }
}
