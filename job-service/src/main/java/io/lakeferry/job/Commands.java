package io.lakeferry.job;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.Trigger;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.source.Start;
import io.lakeferry.job.state.RunRequest;
import io.lakeferry.job.state.State;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads run commands, which come from outside and may hold anything. */
final class Commands {

    private static final String SHAPE =
            "Send {\"version\": 1, \"job\": NAME, \"idempotencyKey\": KEY}, with a key of 1 to 200 characters and, if wanted, a list \"tables\" of up to 5,000 names.";

    private Commands() {}

    /** A command that cannot be run is answered with a rejection, and kept. */
    static Optional<RunRequest> read(byte[] message, State state) {
        List<String> keys = List.of();
        try {
            RunCommand command = parse(message);
            keys = RunCommand.isShortText(command.idempotencyKey()) ? List.of(command.idempotencyKey()) : keys;
            return Optional.of(check(command, Trigger.COMMAND, state));
        } catch (LakeferryException e) {
            Problem problem = e.problem().at("run-commands");
            state.outbox().add(new StatusEvent.CommandRejected(StatusEvent.VERSION, keys, problem));
            state.outbox().addRejected(message, problem);
            return Optional.empty();
        }
    }

    static RunRequest check(RunCommand command, Trigger trigger, State state) {
        if (!RunCommand.isShortText(command.idempotencyKey())) {
            throw ErrorCode.INVALID_COMMAND.exception("the command has no usable idempotencyKey", SHAPE);
        }
        List<String> tables = command.tables();
        if (command.version() != RunCommand.VERSION
                || !RunCommand.isShortText(command.job())
                || (tables != null
                        && (tables.isEmpty()
                                || tables.size() > Job.MAX_TABLES
                                || tables.stream().anyMatch(Objects::isNull)))) {
            throw ErrorCode.INVALID_COMMAND.exception("the command's version, job or tables are not valid", SHAPE);
        }
        if (!command.hasUsableWindow()) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "a window repairs exactly one table",
                    "Name one in \"tables\", and give \"from\" and \"to\" as text of 1 to 200 characters.");
        }
        if (state.jobs().find(command.job()).isEmpty()) {
            throw ErrorCode.INVALID_COMMAND.exception(
                    "there is no job named " + command.job(), "Save it with 'lakeferry apply' or in the dashboard.");
        }
        return new RunRequest(
                state.jobs().definition(command.job()),
                command.idempotencyKey(),
                trigger,
                tables,
                command.repairs() ? new Start.Between(command.from(), command.to()) : null,
                0,
                null);
    }

    private static RunCommand parse(byte[] message) {
        try {
            return Json.parse(message, RunCommand.class);
        } catch (UncheckedIOException e) {
            throw ErrorCode.INVALID_COMMAND.exception("the record is not a run command in JSON", SHAPE);
        }
    }

    /** The tables that a command names by their {@code to}, or all if it names none. */
    static List<TableCopy> choose(List<TableCopy> copies, @Nullable List<String> names) {
        if (names == null) {
            return copies;
        }
        Set<String> unmatched = new LinkedHashSet<>(names);
        List<TableCopy> chosen = new ArrayList<>();
        for (TableCopy copy : copies) {
            if (unmatched.remove(copy.to().toString())) {
                chosen.add(copy);
            }
        }
        if (!unmatched.isEmpty()) {
            String name = unmatched.iterator().next();
            throw ErrorCode.INVALID_COMMAND
                    .problem(
                            "the job has no table " + (RunCommand.isShortText(name) ? name : "of that name"),
                            "Name tables by their 'to'.")
                    .exception();
        }
        return chosen;
    }
}
