package io.lakeferry.core.source;

import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What a plan means for a table that follows a log. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface LogPlan {
    /** The table's position once the plan is carried out. */
    LogPosition next();

    /** The splits hold every row. */
    record Loading(LogPosition next) implements LogPlan {}

    /** The table can go on from its position, and there is nothing to read without the log's reader. */
    record Resuming(LogPosition next) implements LogPlan {}

    /** The one split holds changes. */
    record Changing(LogPosition next, ChangeSet changes) implements LogPlan {}
}
