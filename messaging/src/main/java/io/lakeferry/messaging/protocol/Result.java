package io.lakeferry.messaging.protocol;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.ReadPlan;

@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Result {
    record Listed(Catalogue catalogue) implements Result {}

    record Inspected(TableState state) implements Result {}

    record Planned(ReadPlan plan) implements Result {}

    record SplitCopied(long rowsRead, StagedSplit staged) implements Result {}

    record Committed(Outcome outcome) implements Result {}

    record Done() implements Result {}

    record Failed(Problem problem) implements Result {}
}
