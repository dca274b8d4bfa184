package io.lakeferry.messaging;

import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.PropertiesConfigSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Picks a lane for a process that is given none. It is a setting because the channels' own settings refer to it. */
public final class RandomLane implements ConfigSourceFactory {
    /** Above the values that Quarkus records at build time, below every source that an operator uses. */
    private static final int ORDINAL = 90;

    /** Fixed for the process, as Quarkus builds its configuration more than once. */
    private static final int DRAW = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    @Override
    public Iterable<ConfigSource> getConfigSources(ConfigSourceContext context) {
        String lanes = context.getValue("lakeferry.kafka.lanes").getValue();
        int lane = lanes != null && lanes.matches("[1-9]\\d{0,5}") ? DRAW % Integer.parseInt(lanes) : 0;
        return List.of(new PropertiesConfigSource(
                Map.of("lakeferry.kafka.lane", Integer.toString(lane)), "random lane", ORDINAL));
    }
}
