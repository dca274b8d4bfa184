package io.lakeferry.server.database;

import java.sql.SQLException;

/** The state database cannot be used now, but may be later. */
public final class DatabaseUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DatabaseUnavailableException(SQLException cause) {
        super(cause.getMessage(), cause);
    }
}
