package io.waybill.engine;

import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Row;
import java.util.Iterator;

/** Removes dead letters and journal copies that are older than an operator wants to keep. */
final class Retention {
    private static final long INTERVAL_MS = 60_000;

    /** Most rounds find nothing to remove, and should read little. */
    private static final int FIRST_ROWS = 8;

    private final Pages pages;
    private final Backlog backlog;
    private final Effects effects;
    private final Timers wall;
    private final Timers.Timer round;
    private final long deadLettersMs;
    private final long journalsMs;

    Retention(Catalogue catalogue, Pages pages, Backlog backlog, Effects effects, Timers wall, Settings settings) {

        this.pages = pages;
        this.backlog = backlog;
        this.effects = effects;
        this.wall = wall;
        deadLettersMs = settings.get(Setting.DEAD_LETTER_RETENTION).toMillis();
        journalsMs = settings.get(Setting.JOURNAL_RETENTION).toMillis();
        round = wall.timer(() -> sweepNext(catalogue.all().iterator()));
    }

    void start() {
        if (deadLettersMs != 0 || journalsMs != 0) {
            round.armIn(0);
        }
    }

    private void sweepNext(Iterator<MessageQueue> queues) {
        while (queues.hasNext()) {
            MessageQueue queue = queues.next();
            long keptMs = switch (queue.purpose()) {
                case DEAD_LETTERS -> deadLettersMs;
                case JOURNAL -> journalsMs;
                default -> 0;
            };
            if (keptMs != 0 && queue.messages > 0) {
                sweep(queue, wall.nowMs() - keptMs, 0, FIRST_ROWS, () -> sweepNext(queues));
                return;
            }
        }
        round.armIn(INTERVAL_MS);
    }

    /** Each lane is in order of arrival, so the first young row ends the work in it. */
    private void sweep(MessageQueue queue, long arrivedByMs, long fromKey, int rows, Runnable then) {
        pages.take(new Pages.Wanted(queue, null, row -> true, fromKey, Pages.END_KEY, rows), slice -> {
            for (Entry entry : slice.entries()) {
                if (entry.row.arrivedAtMs() > arrivedByMs) {
                    sweep(queue, arrivedByMs, Row.key(entry.lane() + 1, 0), FIRST_ROWS, then);
                    return;
                }
                if (entry.envelope().isSpent() && entry.state != Entry.State.HELD) {
                    backlog.remove(entry);
                }
            }
            effects.whenStored(
                    slice.next() < 0 ? then : () -> sweep(queue, arrivedByMs, slice.next(), Pages.MOST_ROWS, then));
        });
    }
}
