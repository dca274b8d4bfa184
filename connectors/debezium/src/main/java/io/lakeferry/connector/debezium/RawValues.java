package io.lakeferry.connector.debezium;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import io.lakeferry.core.source.ChangeLog;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of Debezium's conversions, which round, shift and drop some values, and of which one failure would stop
 * every table. Each value stays in the bytes that its vendor's {@link ChangeLog.Decoder} takes.
 */
public abstract class RawValues implements CustomConverter<SchemaBuilder, RelationalColumn> {
    /** Never throws. It is also given the columns' defaults, in Debezium's own forms, and what it makes of those is not used. */
    protected abstract byte @Nullable [] bytes(Object value);

    @Override
    public final void configure(Properties properties) {}

    @Override
    public final void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        registration.register(SchemaBuilder.bytes().optional(), value -> value == null ? null : bytes(value));
    }
}
