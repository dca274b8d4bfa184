package io.lakeferry.core.source;

import io.lakeferry.core.type.ColumnType;

/**
 * @param sourceType the source's own name for the type
 * @param key whether the column is part of the primary key, by which messages name a row
 */
public record SourceColumn(String name, String sourceType, ColumnType type, boolean key) {}
