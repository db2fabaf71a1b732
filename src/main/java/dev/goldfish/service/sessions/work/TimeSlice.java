package dev.goldfish.service.sessions.work;

import dev.goldfish.core.error.Cancellation;
import dev.goldfish.core.training.Training;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.Session.PendingCommand;
import dev.goldfish.service.sessions.work.TrainingHeapAllocator.TrainingHeap;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Trains one session on one worker until it finishes, is stopped, paused or preempted, or the node shuts down. */
final class TimeSlice {
    private static final long INITIAL_STEPS_PER_ADVANCE = 1 << 17;
    private static final double MIN_STEPS_PER_ADVANCE = 1024;
    private static final double MAX_STEPS_PER_ADVANCE = 1e9;
    private static final double MAX_GROWTH_FACTOR = 4;
    private static final long TARGET_ADVANCE_NANOS = Duration.ofMillis(20).toNanos();
    private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(500);

    /** The requeue delay if only experiment sessions are waiting. Without it, their lower priority would starve them. */
    private static final Duration ANTI_STARVATION_DELAY = Duration.ofMillis(200);

    private final FencingToken token;
    private final SessionPriority priority;
    private final Training training;
    private final ProgressWriter progressWriter;
    private final WorkQueue queue;
    private final CpuPool cpuPool;
    private final TrainingHeap heap;
    private final ThrottledTask progressTask = new ThrottledTask(Duration.ZERO, PROGRESS_INTERVAL);
    private final ThrottledTask checkpointTask;
    private final long startNanos;
    private final long restoreDurationNanos;
    private volatile @Nullable Session latestSession;
    private long stepsPerAdvance = INITIAL_STEPS_PER_ADVANCE;

    /** {@code startNanos} is the value of {@link System#nanoTime} before {@code training} was restored. */
    TimeSlice(
            Session session,
            Training training,
            ProgressWriter progressWriter,
            WorkQueue queue,
            CpuPool cpuPool,
            TrainingHeap heap,
            Duration checkpointInterval,
            long startNanos) {
        this.training = training;
        this.progressWriter = progressWriter;
        this.queue = queue;
        this.cpuPool = cpuPool;
        this.heap = heap;
        this.startNanos = startNanos;
        restoreDurationNanos = System.nanoTime() - startNanos;
        token = FencingToken.of(session);
        priority = SessionPriority.of(session);
        Duration initialDelay = session.getPolicyVersion() == 0 ? checkpointInterval.dividedBy(4) : checkpointInterval;
        checkpointTask = new ThrottledTask(initialDelay, checkpointInterval);
    }

    void onSessionChanged(Optional<Session> session) {
        latestSession = session.orElse(null);
    }

    void run(BooleanSupplier shuttingDown) {
        try {
            Cancellation.runCancellable(this::isAttemptObsolete, () -> runTrainingLoop(shuttingDown));
        } catch (CancellationException _) {
            // The session was deleted or belongs to a later attempt, so any write would be discarded.
        }
    }

    private boolean isAttemptObsolete() {
        Session session = latestSession;
        return session == null || !token.isValidFor(session);
    }

    private void runTrainingLoop(BooleanSupplier shuttingDown) {
        for (Session session = latestSession; session != null && token.isValidFor(session); session = latestSession) {
            boolean stopped = session.getPendingCommand() == PendingCommand.STOP;
            if (stopped || !advanceTraining()) {
                progressWriter.writeResult(stopped);
                return;
            }
            int maxWaitingRank =
                    Math.max(cpuPool.isSaturated() ? queue.getMaxWaitingPriority() : 0, heap.getMaxWaitingRank());
            if (session.getPendingCommand() == PendingCommand.PAUSE
                    || shuttingDown.getAsBoolean()
                    || shouldPreempt(maxWaitingRank)) {
                Duration requeueDelay =
                        maxWaitingRank == SessionPriority.EXPERIMENT.rank && priority != SessionPriority.EXPERIMENT
                                ? ANTI_STARVATION_DELAY
                                : Duration.ZERO;
                progressWriter.writeCheckpoint(
                        lockedSession -> queue.requeueOrPauseSession(lockedSession, requeueDelay));
                return;
            }
            checkpointTask.runIfDue(() -> progressWriter.writeCheckpoint(Session::markRunning));
            progressTask.runIfDue(progressWriter::writeProgress);
        }
    }

    /**
     * Adapts the step count per call to the measured speed. This preserves determinism, because the result of a training
     * does not depend on how its steps are divided among calls.
     *
     * @return false if the training is complete
     */
    private boolean advanceTraining() {
        long advanceStartNanos = System.nanoTime();
        boolean running = training.advance(stepsPerAdvance);
        double growthFactor =
                (double) TARGET_ADVANCE_NANOS / (double) Math.max(1, System.nanoTime() - advanceStartNanos);
        stepsPerAdvance = (long) Math.clamp(
                (double) stepsPerAdvance * Math.min(MAX_GROWTH_FACTOR, growthFactor),
                MIN_STEPS_PER_ADVANCE,
                MAX_STEPS_PER_ADVANCE);
        return running;
    }

    /**
     * A time slice is long enough to amortize the context switch (restore and checkpoint), but is shortened if a session
     * of higher priority is waiting.
     *
     * @param maxWaitingRank the highest rank among the tasks that wait for a worker or for heap, or 0 if there is none
     */
    private boolean shouldPreempt(int maxWaitingRank) {
        long contextSwitchNanos = restoreDurationNanos + checkpointTask.getLastDurationNanos();
        long minRunNanos = maxWaitingRank > priority.rank
                ? 2 * contextSwitchNanos
                : Math.max(
                        priority.minTimeSlice.toNanos(),
                        ThrottledTask.MIN_INTERVAL_TO_DURATION_RATIO * contextSwitchNanos);
        return maxWaitingRank > 0 && System.nanoTime() - startNanos >= minRunNanos;
    }
}
