package io.lakeferry.server.access;

import java.util.Locale;

/** Each may do all that those before it may. */
public enum AccessRole {
    /** Sees jobs, runs and statistics. */
    VIEWER,
    /** Edits jobs on saved connections, and runs them. */
    OPERATOR,
    /** Defines connections and tokens, writes SQL, and sees rows. */
    ADMIN;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
