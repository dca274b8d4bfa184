package io.lakeferry.job;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.NamedConnection;

/** The names of saved jobs and connections, which are parts of the API's paths. */
public final class Names {
    private Names() {}

    public static void requireUsable(String name) {
        if (!NamedConnection.isUsableName(name) || name.matches("\\.{1,2}")) {
            throw ErrorCode.INVALID_JOB.exception("the name is not usable", NamedConnection.NAME_RULE);
        }
    }
}
