package io.lakeferry.core.plan;

import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.type.TableName;

/** One table of a run, with wildcards expanded. */
public record TableCopy(String place, Relation from, TableName to, TableSettings settings) {
    /** Where a problem with this table is reported to be. */
    public String problemPlace() {
        return place + ", table " + (from instanceof Relation.Table ? from : to);
    }
}
