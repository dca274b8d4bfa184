package io.lakeferry.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.StatusEvent;
import io.lakeferry.core.event.TableReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MonitorTest {
    private static StatusEvent run(Status status, int tables) {
        return new StatusEvent.RunChanged(1, "run", "job", List.of("key"), status, Instant.EPOCH, 5, tables, null);
    }

    private static StatusEvent table(int index, int revision, Status status, long rows) {
        return new StatusEvent.TableChanged(
                1,
                "run",
                "job",
                index,
                revision,
                new TableReport("t" + index, status, rows, rows, 0, 0, null, 0, List.of(), null, null));
    }

    @Test
    void aRunEndsOnlyWhenAllItsLastEventsHaveComeInAnyOrder() throws InterruptedException {
        List<StatusEvent> last =
                List.of(table(0, 2, Status.SUCCEEDED, 10), table(1, 1, Status.FAILED, 0), run(Status.FAILED, 2));
        List<StatusEvent> all = new ArrayList<>(last);
        all.addAll(List.of(
                run(Status.WAITING, 0),
                run(Status.RUNNING, 2),
                table(0, 0, Status.WAITING, 0),
                table(0, 1, Status.RUNNING, 4),
                table(1, 0, Status.WAITING, 0)));
        all.addAll(List.copyOf(all));
        for (int seed = 0; seed < 100; seed++) {
            Collections.shuffle(all, new Random(seed));
            Monitor monitor = new Monitor();
            for (int count = 1; count <= all.size(); count++) {
                monitor.accept(all.get(count - 1));
                boolean ended = monitor.awaitEnd("key", Duration.ZERO)
                        .filter(run -> run.status().isFinal())
                        .isPresent();
                assertThat(ended).isEqualTo(all.subList(0, count).containsAll(last));
            }
            assertThat(monitor.awaitEnd("key", Duration.ZERO).orElseThrow().tables())
                    .extracting(TableReport::status, TableReport::rowsWritten)
                    .containsExactly(tuple(Status.SUCCEEDED, 10L), tuple(Status.FAILED, 0L));
        }
    }
}
