package io.lakeferry.server.access;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Optional;

@ConfigMapping(prefix = "lakeferry.access")
public interface AccessSettings {
    /** Where people open the dashboard. */
    @WithDefault("http://localhost:8080")
    String url();

    /** The admin's token, in place of one that the first start makes. */
    Optional<String> adminToken();

    /** Whether the first start prints its sign-in link. The command line prints its own. */
    @WithDefault("true")
    boolean printLink();

    Optional<String> oidcIssuer();

    Optional<String> oidcClientId();

    /** None for a public client. */
    Optional<String> oidcClientSecret();

    /** What the provider's access tokens must be addressed to, if not the client's id. */
    Optional<String> oidcAudience();

    /** Dots lead into nested claims. */
    @WithDefault("roles")
    String oidcRolesClaim();

    @WithDefault("lakeferry-viewer")
    List<String> oidcViewers();

    @WithDefault("lakeferry-operator")
    List<String> oidcOperators();

    @WithDefault("lakeferry-admin")
    List<String> oidcAdmins();
}
