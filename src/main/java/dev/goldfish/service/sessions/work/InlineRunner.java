package dev.goldfish.service.sessions.work;

import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.training.Training;
import dev.goldfish.service.sessions.SessionMetrics;
import dev.goldfish.service.sessions.SessionRequest;
import dev.goldfish.service.sessions.SessionUpdate;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs a short session on the request thread, because queueing it would take about as long as the training. Nothing is
 * stored here, so the run can be abandoned at any point and repeated by a worker.
 */
@Component
class InlineRunner {
    private static final Logger LOG = LoggerFactory.getLogger(InlineRunner.class);
    private static final Duration TRAINING_TIMEOUT = Duration.ofMillis(50);
    private static final long STEPS_PER_ADVANCE = 1 << 14;

    /** A larger training is slow to initialize and to store, regardless of its step count. */
    private static final double MAX_HEAP_BYTES = 16 << 20;

    private final CpuPool cpuPool;
    private final TrainingFactory trainingFactory;
    private final TrainingHeapAllocator heapAllocator;
    private final SessionMetrics metrics;
    private final JsonMapper jsonMapper;

    InlineRunner(
            CpuPool cpuPool,
            TrainingFactory trainingFactory,
            TrainingHeapAllocator heapAllocator,
            SessionMetrics metrics,
            JsonMapper jsonMapper) {
        this.cpuPool = cpuPool;
        this.trainingFactory = trainingFactory;
        this.heapAllocator = heapAllocator;
        this.metrics = metrics;
        this.jsonMapper = jsonMapper;
    }

    /** Returns the update that finishes the session, or empty if it is too large or slow, or no core or heap is free. */
    Optional<SessionUpdate> tryRunSession(SessionRequest resolvedRequest) {
        if (!SessionPriority.isShortRunning(resolvedRequest)) {
            return Optional.empty();
        }
        AtomicReference<SessionUpdate> finalUpdate = new AtomicReference<>();
        TrainingSpec spec = trainingFactory.createSpec(resolvedRequest);
        if (spec.estimateHeapBytes() <= MAX_HEAP_BYTES) {
            cpuPool.runOnCoreIfAvailable(() -> heapAllocator.tryRunWithReservation(
                    SessionPriority.SHORT_RUNNING,
                    () -> spec,
                    () -> true,
                    (_, heap) -> runTraining(spec, heap, finalUpdate::set)));
        }
        return Optional.ofNullable(finalUpdate.get());
    }

    private void runTraining(TrainingSpec spec, HeapAccount heapAccount, Consumer<SessionUpdate> updateConsumer) {
        try {
            Training training = trainingFactory.createTraining(spec, heapAccount);
            ProgressWriter progressWriter = new ProgressWriter(spec, training, metrics, jsonMapper, updateConsumer);
            if (training.isEvaluationInexpensive() && tryCompleteTraining(training)) {
                progressWriter.writeResult(false);
            }
        } catch (RuntimeException exception) {
            LOG.debug("Inline run failed; a worker will repeat it and record the error.", exception);
        }
    }

    private static boolean tryCompleteTraining(Training training) {
        long startNanos = System.nanoTime();
        while (System.nanoTime() - startNanos < TRAINING_TIMEOUT.toNanos()) {
            if (!training.advance(STEPS_PER_ADVANCE)) {
                return true;
            }
        }
        return false;
    }
}
