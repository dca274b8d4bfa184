package io.lakeferry.connector.files;

import io.lakeferry.core.type.ColumnType;

/**
 * How a column of a text file is read.
 *
 * @param point the sign before a number's fraction
 */
record TextField(String name, ColumnType type, char point, boolean dayFirst) {}
