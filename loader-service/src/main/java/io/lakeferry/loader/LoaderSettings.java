package io.lakeferry.loader;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.Optional;

@ConfigMapping(prefix = "lakeferry.loader")
public interface LoaderSettings {
    /** How many tables are inspected or committed at once. */
    @WithDefault("4")
    int slots();

    /** It takes only the tasks of connections that name this pool. */
    Optional<String> pool();
}
