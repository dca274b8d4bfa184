package io.lakeferry.extractor;

import io.smallrye.config.ConfigMapping;
import java.util.Optional;
import java.util.OptionalInt;

@ConfigMapping(prefix = "lakeferry.extractor")
public interface ExtractorSettings {
    /** How many tasks run at once, each on its own connection. By default one per processor, from 4 to 8. */
    OptionalInt slots();

    /** It takes only the tasks of connections that name this pool. */
    Optional<String> pool();
}
