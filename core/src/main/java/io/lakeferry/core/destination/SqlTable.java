package io.lakeferry.core.destination;

import java.util.Map;

/**
 * What a table in a database adds to its {@link TableState}.
 *
 * @param location equal to that of a plan which reads this very table
 * @param origins by the folded names of the columns that were ever copied, a digest of the source's type at the last commit
 */
public record SqlTable(SqlTraits traits, String location, Map<String, String> origins) {}
