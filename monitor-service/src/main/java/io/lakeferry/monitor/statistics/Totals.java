package io.lakeferry.monitor.statistics;

import io.lakeferry.core.event.Status;
import io.lakeferry.core.event.TableReport;
import java.util.function.ToLongFunction;

/** The sums over some tables. */
public record Totals(
        long waiting,
        long running,
        long succeeded,
        long failed,
        long cancelled,
        long rowsRead,
        long rowsWritten,
        long rowsInserted,
        long rowsUpdated,
        long rowsDeleted,
        long filesRead,
        long filesWritten,
        long bytesWritten,
        long readMs,
        long writeMs) {
    static final Totals NONE = new Totals(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

    static Totals of(TableReport table) {
        ToLongFunction<Status> is = status -> table.status() == status ? 1 : 0;
        return new Totals(
                is.applyAsLong(Status.WAITING),
                is.applyAsLong(Status.RUNNING),
                is.applyAsLong(Status.SUCCEEDED),
                is.applyAsLong(Status.FAILED),
                is.applyAsLong(Status.CANCELLED),
                table.rowsRead(),
                table.rowsWritten(),
                table.rowsInserted(),
                table.rowsUpdated(),
                table.rowsDeleted(),
                table.filesRead(),
                table.filesWritten(),
                table.bytesWritten(),
                table.readMs(),
                table.writeMs());
    }

    /** With one part of the sums exchanged for a later state of it. */
    Totals replacing(Totals earlier, Totals later) {
        ToLongFunction<ToLongFunction<Totals>> sum =
                field -> field.applyAsLong(this) - field.applyAsLong(earlier) + field.applyAsLong(later);
        return new Totals(
                sum.applyAsLong(Totals::waiting),
                sum.applyAsLong(Totals::running),
                sum.applyAsLong(Totals::succeeded),
                sum.applyAsLong(Totals::failed),
                sum.applyAsLong(Totals::cancelled),
                sum.applyAsLong(Totals::rowsRead),
                sum.applyAsLong(Totals::rowsWritten),
                sum.applyAsLong(Totals::rowsInserted),
                sum.applyAsLong(Totals::rowsUpdated),
                sum.applyAsLong(Totals::rowsDeleted),
                sum.applyAsLong(Totals::filesRead),
                sum.applyAsLong(Totals::filesWritten),
                sum.applyAsLong(Totals::bytesWritten),
                sum.applyAsLong(Totals::readMs),
                sum.applyAsLong(Totals::writeMs));
    }

    long ended() {
        return succeeded + failed + cancelled;
    }
}
