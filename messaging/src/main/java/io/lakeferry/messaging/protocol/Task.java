package io.lakeferry.messaging.protocol;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lakeferry.core.destination.Load;
import io.lakeferry.core.destination.StagedSplit;
import io.lakeferry.core.job.NamePattern;
import io.lakeferry.core.source.Relation;
import io.lakeferry.core.source.TableRead;
import io.lakeferry.core.type.TableName;
import java.util.List;

@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Task {
    sealed interface ForExtractor extends Task {
        SealedEndpoint source();
    }

    sealed interface ForLoader extends Task {
        SealedEndpoint destination();
    }

    record ListTables(SealedEndpoint source, List<NamePattern> patterns) implements ForExtractor {}

    record PlanTable(SealedEndpoint source, Relation relation, int readers) implements ForExtractor {}

    record ReadSplit(SealedEndpoint source, TableRead read, String split, long batchBytes, SplitTarget target)
            implements ForExtractor {}

    record CheckDestination(SealedEndpoint destination) implements ForLoader {}

    record InspectTable(SealedEndpoint destination, TableName table) implements ForLoader {}

    record CommitLoad(SealedEndpoint destination, Load load, List<StagedSplit> splits) implements ForLoader {}

    record AbortLoad(SealedEndpoint destination, Load load) implements ForLoader {}
}
