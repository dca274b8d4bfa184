package io.lakeferry.job.state;

import java.sql.SQLException;

/** The state database could not be used, through no fault of the statement. */
public final class StateUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StateUnavailableException(SQLException cause) {
        super(cause.getMessage(), cause);
    }
}
