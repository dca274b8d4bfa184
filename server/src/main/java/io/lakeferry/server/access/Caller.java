package io.lakeferry.server.access;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.Problem;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request.
 *
 * @param tokenId null for a token of the identity provider
 */
public record Caller(String name, AccessRole role, @Nullable String tokenId) {
    private static final String KEY = Caller.class.getName();

    public static Optional<Caller> find(RoutingContext context) {
        return Optional.ofNullable(context.get(KEY));
    }

    public static Caller of(RoutingContext context) {
        return find(context).orElseThrow(() -> Authentication.NOT_SIGNED_IN.exception());
    }

    void attachTo(RoutingContext context) {
        context.put(KEY, this);
    }

    /** @param action such as "preview rows" */
    public void require(AccessRole needed, String action) {
        if (role.compareTo(needed) < 0) {
            throw ErrorCode.NOT_ALLOWED.exception(
                    "the role " + role + " may not " + action, "Ask someone with the role " + needed + ".");
        }
    }

    /** Row values are for admins. */
    public Problem shown(Problem problem) {
        return role == AccessRole.ADMIN ? problem : problem.withDetail(null);
    }
}
