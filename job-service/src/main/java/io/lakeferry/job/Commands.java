package io.lakeferry.job;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.event.RunCommand;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.job.Job;
import io.lakeferry.core.plan.TableCopy;
import io.lakeferry.core.source.Start;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads run commands, which come from outside and may hold anything. */
final class Commands {
    record Request(Job job, String idempotencyKey, @Nullable List<String> tables, Start.@Nullable Between repair) {}

    private static final String SHAPE =
            "Send {\"version\": 1, \"job\": NAME, \"idempotencyKey\": KEY}, with a key of 1 to 200 characters and, if wanted, a list \"tables\".";

    private Commands() {}

    /** A command that cannot be run is answered with a rejection. */
    static Optional<Request> read(byte[] message, JobCatalogue jobs, Consumer<StatusEvent> rejections) {
        List<String> keys = List.of();
        try {
            RunCommand command = parse(message);
            String key = command.idempotencyKey();
            if (!RunCommand.isShortText(key)) {
                throw ErrorCode.INVALID_COMMAND.exception("the command has no usable idempotencyKey", SHAPE);
            }
            keys = List.of(key);
            List<String> tables = command.tables();
            if (command.version() != RunCommand.VERSION
                    || !RunCommand.isShortText(command.job())
                    || (tables != null && (tables.isEmpty() || tables.contains(null)))) {
                throw ErrorCode.INVALID_COMMAND.exception("the command's version, job or tables are not valid", SHAPE);
            }
            if (!command.hasUsableWindow()) {
                throw ErrorCode.INVALID_COMMAND.exception(
                        "a window repairs exactly one table",
                        "Name one in \"tables\", and give \"from\" and \"to\" as text of 1 to 200 characters.");
            }
            Job job = jobs.find(command.job())
                    .orElseThrow(() -> ErrorCode.INVALID_COMMAND.exception(
                            "there is no job named " + command.job(),
                            "Put its file in job-service's folder, and restart job-service."));
            return Optional.of(new Request(
                    job, key, tables, command.repairs() ? new Start.Between(command.from(), command.to()) : null));
        } catch (LakeferryException e) {
            rejections.accept(new StatusEvent.CommandRejected(
                    StatusEvent.VERSION, keys, e.problem().at("run-commands")));
            return Optional.empty();
        }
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
                    .at("run-commands")
                    .exception();
        }
        return chosen;
    }
}
