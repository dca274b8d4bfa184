package io.lakeferry.core.plan;

import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.type.Column;
import java.time.Instant;

/** Prepares the comparison of a destination table with all of its source. */
public record Verification(String job, TableCopy copy, TableState state) {
    public ReadRequest request() {
        if (!state.exists() || state.reset() == Reset.REPLACE) {
            throw ErrorCode.TABLE_NOT_FOUND.exception(
                    "the table has not been copied" + (state.exists() ? " since it was reset" : " yet"),
                    "Run the job first.");
        }
        return new ReadRequest(
                copy.from(),
                copy.settings(),
                copy.from() instanceof Relation.Files
                        ? FileStarts.ofVerification(state)
                        : new Start.Between(null, null));
    }

    /** The load that gives the source's rows the table's shape. It is never committed. */
    public Load load(ReadPlan plan) {
        Load load = new LoadBuilder(job, "verify", copy, state, plan)
                .build(Instant.now())
                .load();
        for (Column column : load.sql() == null ? load.copiedColumns() : load.columns()) {
            if (Column.find(state.columns(), column.name())
                    .filter(present -> present.type().equals(column.type()))
                    .isEmpty()) {
                throw ErrorCode.SCHEMA_MISMATCH.exception(
                        "the destination has no column " + column.name() + " of the type "
                                + column.type().typeName(),
                        "Run the job first.");
            }
        }
        return load;
    }
}
