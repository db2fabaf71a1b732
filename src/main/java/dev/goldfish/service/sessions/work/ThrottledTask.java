package dev.goldfish.service.sessions.work;

import java.time.Duration;

/** Schedules a periodic task on the calling thread, and extends the interval to bound the task's fraction of the time. */
final class ThrottledTask {
    /** Limits the task to 1 / (1 + 24) = 4% of the elapsed time. */
    static final int MIN_INTERVAL_TO_DURATION_RATIO = 24;

    private final long minIntervalNanos;
    private long nextRunNanos;
    private long lastDurationNanos;

    ThrottledTask(Duration initialDelay, Duration minInterval) {
        minIntervalNanos = minInterval.toNanos();
        nextRunNanos = System.nanoTime() + initialDelay.toNanos();
    }

    void runIfDue(Runnable task) {
        long startNanos = System.nanoTime();
        if (startNanos - nextRunNanos >= 0) {
            task.run();
            lastDurationNanos = System.nanoTime() - startNanos;
            nextRunNanos = startNanos
                    + lastDurationNanos
                    + Math.max(minIntervalNanos, MIN_INTERVAL_TO_DURATION_RATIO * lastDurationNanos);
        }
    }

    long getLastDurationNanos() {
        return lastDurationNanos;
    }
}
