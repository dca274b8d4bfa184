package io.lakeferry.cli;

import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.RunReport;
import io.lakeferry.core.event.Status;
import io.lakeferry.job.api.RunResource;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

record RemoteRuns(ServerClient client) implements RunSource {
    /** A server may restart under a run, which then goes on. */
    private static final Duration OUTAGE = Duration.ofMinutes(2);

    /** Returns the run's id. */
    String start(RunCommand command) {
        return client.call(
                        "POST",
                        "/runs",
                        new RunResource.StartRequest(
                                command.job(),
                                command.idempotencyKey(),
                                command.tables(),
                                command.from(),
                                command.to()),
                        RunResource.RunEntry.class)
                .id();
    }

    /** Of the job's latest run. Empty if that has succeeded. */
    Optional<String> rerunFailed(String job) {
        RunResource.RunEntry last =
                client.list("/runs?limit=1&job=" + ServerClient.encode(job), RunResource.RunEntry[].class).stream()
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.INVALID_COMMAND.exception(
                                "the server has no run of " + job, "Run it without --failed."));
        return last.status() == Status.SUCCEEDED
                ? Optional.empty()
                : Optional.of(client.call("POST", path(last.id()) + "/rerun", Map.of(), RunResource.RunEntry.class)
                        .id());
    }

    @Override
    public RunReport await(String runId, Duration patience) {
        long deadline = System.nanoTime() + OUTAGE.toNanos();
        while (true) {
            try {
                return client.get(path(runId) + "?waitMs=" + patience.toMillis(), RunReport.class);
            } catch (LakeferryException e) {
                if (e.problem().code() != ErrorCode.SERVER_UNAVAILABLE || deadline - System.nanoTime() < 0) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            }
        }
    }

    @Override
    public void cancel(String runId) {
        client.call("POST", path(runId) + "/cancel", Map.of(), RunResource.RunEntry.class);
    }

    private static String path(String runId) {
        return "/runs/" + ServerClient.encode(runId);
    }
}
