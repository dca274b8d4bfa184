package io.lakeferry.server.access;

import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.container.ResourceInfo;
import java.util.Optional;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Holds each operation to its {@link Requires}. */
public class Authorization {
    @ServerRequestFilter
    void check(ResourceInfo resource, RoutingContext context) {
        if (resource.getResourceClass() != SignInResource.class) {
            Requires requires = Optional.ofNullable(resource.getResourceMethod().getAnnotation(Requires.class))
                    .orElse(resource.getResourceClass().getAnnotation(Requires.class));
            Caller.of(context).require(requires == null ? AccessRole.ADMIN : requires.value(), "do this");
        }
    }
}
