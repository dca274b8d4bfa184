package io.lakeferry.core.source;

import io.lakeferry.core.type.TableName;

/** @param index in the run */
public record FollowedTable(int index, TableName name, LogPosition position) {}
