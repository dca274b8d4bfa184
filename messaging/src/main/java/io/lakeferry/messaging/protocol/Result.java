package io.lakeferry.messaging.protocol;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.destination.Outcome;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.job.TableList;
import io.lakeferry.core.plan.LogSettlement;
import io.lakeferry.core.plan.Resets;
import io.lakeferry.core.plan.Sample;
import io.lakeferry.core.source.Catalogue;
import io.lakeferry.core.source.LogCut;
import io.lakeferry.core.source.ReadPlan;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.type.TableName;
import java.util.List;
import java.util.Map;

@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Result {
    record Listed(Catalogue catalogue) implements Result {}

    /** By index, the next reads of those tables that may be idle. */
    record Positions(Map<Integer, ReadRequest> requests) implements Result {}

    /** By index, the notes of those tables that are. */
    record Idle(Map<Integer, List<String>> notes) implements Result {}

    record Inspected(TableState state) implements Result {}

    record Planned(ReadPlan plan) implements Result {}

    record SplitCopied(long rowsRead, StagedSplit staged) implements Result {}

    record Committed(Outcome outcome) implements Result {}

    record GroupCommitted(List<Outcome> outcomes) implements Result {}

    record ListRead(List<TableList.Row> rows) implements Result {}

    /** The destination is writable, and some of its tables refer to others. */
    record HasLinks() implements Result {}

    record Groups(List<List<Integer>> indexes) implements Result {}

    record Following() implements Result {}

    record Cut(LogCut cut) implements Result {}

    record Settled(LogSettlement.Outcome outcome) implements Result {}

    /** @param tables each a {@link TableName} */
    record Browsed(Packed tables) implements Result {}

    /** @param samples each a {@link Sample}, in the order of the task */
    record Sampled(Packed samples) implements Result {}

    /** @param lines each a {@link Resets.Line} */
    record WasReset(boolean done, Packed lines) implements Result {}

    record Done() implements Result {}

    record Failed(Problem problem) implements Result {}
}
