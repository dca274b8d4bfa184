package io.lakeferry.extractor;

import io.lakeferry.batches.change.LogReader;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.source.FollowedTable;
import io.lakeferry.core.source.Source;
import io.lakeferry.messaging.Shared;
import io.lakeferry.messaging.Work;
import io.lakeferry.messaging.protocol.Lease;
import io.lakeferry.messaging.protocol.Result;
import io.lakeferry.messaging.protocol.Task;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The logs that this extractor is following, by the leases under which it holds them. */
final class LogReaders {
    private final Shared<Source> sources;
    private final Map<Lease, LogReader> open = new ConcurrentHashMap<>();

    LogReaders(Shared<Source> sources) {
        this.sources = sources;
    }

    Result follow(Source source, Task.FollowLog task, Work work) {
        LogReader reader = new LogReader(
                source,
                task.settings(),
                task.tables().unpack(FollowedTable[].class),
                task.continuous(),
                work.cancellation());
        Shared.Loan<Source> loan = sources.borrow(task.source());
        open.put(work.lease(), reader);
        work.holdUntilRevoked(() -> {
            open.remove(work.lease());
            try (loan) {
                reader.close();
            }
        });
        return new Result.Following();
    }

    LogReader get(Lease lease) {
        LogReader reader = open.get(lease);
        if (reader == null) {
            throw ErrorCode.SNAPSHOT_LOST.exception(
                    "the extractor no longer follows the source's log", "Run the job again.");
        }
        return reader;
    }
}
