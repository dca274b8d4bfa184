package io.lakeferry.messaging.protocol;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.job.LogSettings;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.job.TableList;
import io.lakeferry.core.job.TableSettings;
import io.lakeferry.core.plan.LogSettlement;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.source.FollowedTable;
import io.lakeferry.core.source.ReadRequest;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.Start;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Task {
    sealed interface ForExtractor extends Task {
        SealedEndpoint source();
    }

    sealed interface ForLoader extends Task {
        SealedEndpoint destination();
    }

    record ListTables(SealedEndpoint source, List<NamePattern> patterns) implements ForExtractor {}

    /** A stored task may lack its settings and start. */
    record PlanTable(
            SealedEndpoint source,
            Relation relation,
            @Nullable TableSettings settings,
            @Nullable Start start,
            int readers,
            @Nullable InReader from)
            implements ForExtractor {
        public ReadRequest request() {
            return settings == null || start == null
                    ? ReadRequest.everything(relation)
                    : new ReadRequest(relation, settings, start);
        }
    }

    record ReadSplit(
            SealedEndpoint source,
            TableRead read,
            String split,
            long batchBytes,
            SplitTarget target,
            @Nullable InReader from)
            implements ForExtractor {}

    /**
     * Opens a reader, which is held until its lease is revoked.
     *
     * @param tables each a {@link FollowedTable}
     */
    record FollowLog(SealedEndpoint source, LogSettings settings, Packed tables, boolean continuous)
            implements ForExtractor {}

    /**
     * @param tables those that still follow
     * @param committed the position that every table of the job has reached, if that is known
     */
    record CutLog(
            SealedEndpoint source,
            Lease reader,
            Set<Integer> tables,
            @Nullable String committed) implements ForExtractor {}

    record SettleLog(SealedEndpoint source, LogSettlement settlement) implements ForExtractor {}

    /** Tables are given by their index in the run. */
    record FindIdle(SealedEndpoint source, Map<Integer, ReadRequest> requests) implements ForExtractor {}

    record FindPositions(SealedEndpoint destination, String job, Map<Integer, TableCopy> tables) implements ForLoader {}

    record ReadSourceList(SealedEndpoint source, TableList list) implements ForExtractor {}

    record ReadDestinationList(SealedEndpoint destination, TableList list) implements ForLoader {}

    record FindGroups(SealedEndpoint destination, List<TableName> tables) implements ForLoader {}

    record CommitGroup(SealedEndpoint destination, Packed loads) implements ForLoader {}

    /** Replies with the source's whole catalogue. */
    record BrowseTables(SealedEndpoint source) implements ForExtractor {}

    record SampleQuery(SealedEndpoint source, Relation.Query query, int rows) implements ForExtractor {}

    record SampleTables(SealedEndpoint source, List<NamePattern> tables, int rows) implements ForExtractor {}

    record ReleaseLog(SealedEndpoint source, LogSettings settings) implements ForExtractor {}

    /** @param tables each a {@link TableCopy} */
    record ResetTables(
            SealedEndpoint destination,
            String job,
            Packed tables,
            @Nullable Reset choice) implements ForLoader {}

    record CheckDestination(SealedEndpoint destination) implements ForLoader {}

    record InspectTable(SealedEndpoint destination, TableName table, TableSettings settings) implements ForLoader {
        /** A stored task may lack its settings. */
        public InspectTable {
            settings = requireNonNullElse(settings, TableSettings.DEFAULT);
        }
    }

    record CommitLoad(SealedEndpoint destination, Load load, List<StagedSplit> splits) implements ForLoader {}

    record AbortLoad(SealedEndpoint destination, Load load) implements ForLoader {}
}
