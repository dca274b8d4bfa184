package io.lakeferry.core.destination;

import io.lakeferry.core.type.Column;
import java.util.List;
import java.util.Map;

/**
 * What a table in a database adds to its {@link Load}.
 *
 * @param origins as in {@link SqlTable}, once the load is committed
 * @param altered columns that the table has, as they are to become
 * @param collatedAsSource the columns in which the table holds the same texts equal as the source does
 */
public record SqlLoad(
        SqlTraits traits, Map<String, String> origins, List<Column> altered, List<String> collatedAsSource) {}
