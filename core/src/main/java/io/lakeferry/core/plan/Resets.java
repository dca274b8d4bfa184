package io.lakeferry.core.plan;

import io.lakeferry.core.destination.Destination;
import io.lakeferry.core.destination.Reset;
import io.lakeferry.core.destination.TableState;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.error.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Resets tables of a job: all of them, or none. */
public final class Resets {
    /** @param error why the table stands in the way, in place of an effect */
    public record Line(
            String table,
            @Nullable String effect,
            boolean needsChoice,
            @Nullable Problem error) {}

    /** @param done false if nothing was changed */
    public record Report(boolean done, List<Line> tables) {}

    private record Planned(TableCopy copy, TableState state, ResetPlan plan) {}

    private Resets() {}

    /** @param choice null if the user made none */
    public static Report carryOut(Destination destination, String job, List<TableCopy> copies, @Nullable Reset choice) {
        List<Planned> plans = new ArrayList<>();
        List<Line> lines = new ArrayList<>();
        for (TableCopy copy : copies) {
            lines.add(attempt(copy, () -> {
                TableState state = destination.inspect(copy.to(), copy.settings());
                ResetPlan plan = ResetPlan.of(job, copy.settings(), state, choice);
                plans.add(new Planned(copy, state, plan));
                return plan;
            }));
        }
        if (lines.stream().anyMatch(line -> line.needsChoice() || line.error() != null)) {
            return new Report(false, lines);
        }
        return new Report(
                true,
                plans.stream()
                        .map(planned -> attempt(planned.copy(), () -> {
                            if (planned.plan().bookmark() != null) {
                                destination.reset(
                                        job,
                                        planned.copy().to(),
                                        planned.state(),
                                        planned.plan().bookmark());
                            }
                            return planned.plan();
                        }))
                        .toList());
    }

    private static Line attempt(TableCopy copy, Supplier<ResetPlan> step) {
        try {
            ResetPlan plan = step.get();
            return new Line(copy.to().toString(), plan.effect(), plan.needsChoice(), null);
        } catch (LakeferryException e) {
            return new Line(copy.to().toString(), null, false, e.problem().at(copy.problemPlace()));
        }
    }
}
