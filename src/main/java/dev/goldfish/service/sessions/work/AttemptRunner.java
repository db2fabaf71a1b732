package dev.goldfish.service.sessions.work;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.training.Training;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionMetrics;
import dev.goldfish.service.sessions.SessionRepository;
import dev.goldfish.service.sessions.SessionSubscriptions;
import dev.goldfish.service.sessions.work.TrainingHeapAllocator.TrainingHeap;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import tools.jackson.databind.json.JsonMapper;

/** Runs one attempt of a session on the calling worker, and retries or fails the session if the attempt fails. */
@Component
class AttemptRunner {
    private static final Logger LOG = LoggerFactory.getLogger(AttemptRunner.class);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

    /** How long a session waits for heap before it yields its worker to a session of equal or lower priority. */
    private static final Duration MIN_HEAP_WAIT = Duration.ofSeconds(2);

    private final SessionRepository repository;
    private final SessionSubscriptions subscriptions;
    private final WorkQueue queue;
    private final CpuPool cpuPool;
    private final TrainingFactory trainingFactory;
    private final TrainingHeapAllocator heapAllocator;
    private final SessionMetrics metrics;
    private final WorkerProperties properties;
    private final JsonMapper jsonMapper;

    AttemptRunner(
            SessionRepository repository,
            SessionSubscriptions subscriptions,
            WorkQueue queue,
            CpuPool cpuPool,
            TrainingFactory trainingFactory,
            TrainingHeapAllocator heapAllocator,
            SessionMetrics metrics,
            WorkerProperties properties,
            JsonMapper jsonMapper) {
        this.repository = repository;
        this.subscriptions = subscriptions;
        this.queue = queue;
        this.cpuPool = cpuPool;
        this.trainingFactory = trainingFactory;
        this.heapAllocator = heapAllocator;
        this.metrics = metrics;
        this.properties = properties;
        this.jsonMapper = jsonMapper;
    }

    void runAttempt(FencingToken token, BooleanSupplier shuttingDown) {
        repository.findById(token.sessionId()).filter(token::isValidFor).ifPresent(session -> {
            metrics.getQueueWaitTimer().record(Duration.between(session.getChangedAt(), Instant.now()));
            cpuPool.runOnCore(() -> runOrRequeueSession(session, shuttingDown));
        });
    }

    private void runOrRequeueSession(Session session, BooleanSupplier shuttingDown) {
        Instant turnEnd = Instant.now().plus(MIN_HEAP_WAIT);
        boolean reserved = heapAllocator.tryRunWithReservation(
                SessionPriority.of(session),
                () -> trainingFactory.createSpec(session),
                () -> shuttingDown.getAsBoolean() || shouldAbandonHeapWait(session, turnEnd),
                (spec, heap) -> runTimeSlice(session, spec, heap, shuttingDown));
        if (!reserved) {
            updateSessionIfTokenValid(FencingToken.of(session), this::scheduleRetry);
        }
    }

    /** A session that waits for heap occupies a worker, which it yields to sessions that wait for one. */
    private boolean shouldAbandonHeapWait(Session session, Instant turnEnd) {
        int maxWaitingRank = cpuPool.isSaturated() ? queue.getMaxWaitingPriority() : 0;
        return maxWaitingRank > SessionPriority.of(session).rank
                || (maxWaitingRank > 0 && Instant.now().isAfter(turnEnd))
                || repository
                        .findById(session.getId())
                        .filter(FencingToken.of(session)::isValidFor)
                        .isEmpty();
    }

    private void runTimeSlice(Session session, TrainingSpec spec, TrainingHeap heap, BooleanSupplier shuttingDown) {
        long startNanos = System.nanoTime();
        Training training = trainingFactory.restoreTraining(spec, session, heap);
        ProgressWriter progressWriter = new ProgressWriter(spec, training, metrics, jsonMapper, repository, session);
        TimeSlice timeSlice = new TimeSlice(
                session, training, progressWriter, queue, cpuPool, heap, properties.checkpointEvery(), startNanos);
        try (var _ = subscriptions.subscribeToSession(session.getId(), timeSlice::onSessionChanged)) {
            timeSlice.run(shuttingDown);
        }
    }

    /** Storage errors and heap contention are transient: they cause a retry and do not count as crashes. */
    void handleFailure(FencingToken token, Throwable cause) {
        switch (cause) {
            case OutOfMemoryError _ -> handleCrash(token, "the node ran out of memory; raise -Xmx");
            case Throwable _
            when isTransient(cause) ->
                updateSessionIfTokenValid(token, session -> {
                    LOG.warn(
                            "Session {} will resume from its checkpoint after a transient error: {}",
                            session.getId(),
                            cause.toString());
                    scheduleRetry(session);
                });
            case InvalidInputException _ ->
                updateSessionIfTokenValid(token, session -> failSession(session, String.valueOf(cause.getMessage())));
            default -> {
                LOG.error("Session {} failed", token.sessionId(), cause);
                String errorMessage = "Internal error; the service log has the details (%s).".formatted(cause);
                updateSessionIfTokenValid(token, session -> failSession(session, errorMessage));
            }
        }
    }

    void handleCrash(FencingToken token, String reason) {
        updateSessionIfTokenValid(token, session -> {
            int crashCount = session.incrementCrashCount();
            if (crashCount >= properties.mostCrashes()) {
                failSession(
                        session,
                        "The session crashed %d times without reaching a checkpoint. Last cause: %s."
                                .formatted(crashCount, reason));
            } else {
                // Jitter separates sessions that crashed together, so that the one that caused the crash fails alone.
                int delayFactor = ThreadLocalRandom.current().nextInt(1 + 3 * (crashCount - 1));
                queue.requeueOrPauseSession(session, RETRY_DELAY.multipliedBy(delayFactor));
            }
        });
    }

    private static boolean isTransient(Throwable cause) {
        return cause instanceof DataAccessException
                || cause instanceof TransactionException
                || cause instanceof ApiException
                || NestedExceptionUtils.getMostSpecificCause(cause) instanceof SQLException;
    }

    private void scheduleRetry(Session session) {
        queue.requeueOrPauseSession(session, RETRY_DELAY);
    }

    private void failSession(Session session, String errorMessage) {
        session.markFailed(errorMessage);
        metrics.getFailureCounter().increment();
    }

    private void updateSessionIfTokenValid(FencingToken token, Consumer<Session> mutation) {
        repository.updateSessionIf(token.sessionId(), token::isValidFor, Map.of(), mutation);
    }
}
