package dev.goldfish.service.sessions.work;

import static java.util.Objects.requireNonNull;

import dev.goldfish.core.training.Training;
import dev.goldfish.core.training.TrainingProgress;
import dev.goldfish.core.training.TrainingResult;
import dev.goldfish.service.sessions.ArtifactType;
import dev.goldfish.service.sessions.PolicySnapshot;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionMetrics;
import dev.goldfish.service.sessions.SessionProgress;
import dev.goldfish.service.sessions.SessionRepository;
import dev.goldfish.service.sessions.SessionResult;
import dev.goldfish.service.sessions.SessionUpdate;
import io.micrometer.core.instrument.Counter;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Writes the progress, the checkpoints and the result of one attempt. */
final class ProgressWriter {
    private final TrainingSpec spec;
    private final Training training;
    private final SessionMetrics metrics;
    private final JsonMapper jsonMapper;
    private final Consumer<SessionUpdate> updateConsumer;
    private final Counter stepCounter;
    private long reportedStepCount;
    private long policyVersion;
    private @Nullable Double meanEntropy;

    /** Writes to a stored session. Updates are discarded once the attempt's fencing token is invalid. */
    ProgressWriter(
            TrainingSpec spec,
            Training training,
            SessionMetrics metrics,
            JsonMapper jsonMapper,
            SessionRepository repository,
            Session session) {
        FencingToken token = FencingToken.of(session);
        Consumer<SessionUpdate> fencedWriter = update ->
                repository.updateSessionIf(token.sessionId(), token::isValidFor, update.artifacts(), update.mutation());
        this(spec, training, metrics, jsonMapper, fencedWriter);
        policyVersion = session.getPolicyVersion();
        meanEntropy = session.getProgress().entropy();
    }

    /** Passes each update to {@code updateConsumer}. */
    ProgressWriter(
            TrainingSpec spec,
            Training training,
            SessionMetrics metrics,
            JsonMapper jsonMapper,
            Consumer<SessionUpdate> updateConsumer) {
        this.spec = spec;
        this.training = training;
        this.metrics = metrics;
        this.jsonMapper = jsonMapper;
        this.updateConsumer = updateConsumer;
        stepCounter =
                metrics.getStepCounter(requireNonNull(training.getSettings().algorithm()));
        reportedStepCount = training.progress().steps();
    }

    void writeProgress() {
        writeUpdate(Map.of(), Session::markRunning);
    }

    /** Writes a checkpoint and applies {@code statusTransition} in the same transaction. */
    void writeCheckpoint(Consumer<Session> statusTransition) {
        metrics.getCheckpointTimer()
                .record(() -> writeArtifacts(
                        spec.createPolicySnapshot(training, ++policyVersion),
                        ArtifactType.CHECKPOINT,
                        training.saveCheckpoint(),
                        statusTransition));
    }

    void writeResult(boolean stopped) {
        TrainingResult trainingResult = training.result(stopped);
        PolicySnapshot snapshot = spec.createPolicySnapshot(training, ++policyVersion);
        SessionResult sessionResult = SessionResult.of(trainingResult, snapshot);
        TrainingProgress progress = training.progress();
        if (progress.stepsPerSecond() > 0) {
            long runTimeNanos = (long) (1e9 * (double) progress.steps() / progress.stepsPerSecond());
            metrics.getRunTimeTimer().record(runTimeNanos, TimeUnit.NANOSECONDS);
        }
        writeArtifacts(
                snapshot,
                ArtifactType.RESULT,
                jsonMapper.writeValueAsBytes(sessionResult),
                session -> session.markFinished(sessionResult.toResultSummary()));
    }

    /** Writes the policy, the learning curve and one further artifact of {@code type}. */
    private void writeArtifacts(
            PolicySnapshot snapshot, ArtifactType type, byte[] bytes, Consumer<Session> statusTransition) {
        meanEntropy = snapshot.computeMeanEntropy();
        byte[] curveJson = jsonMapper.writeValueAsBytes(training.getCurvePoints());
        writeUpdate(
                Map.of(ArtifactType.POLICY, snapshot.toBytes(), ArtifactType.CURVE, curveJson, type, bytes),
                session -> {
                    session.recordSavedPolicy(snapshot.version());
                    statusTransition.accept(session);
                });
    }

    private void writeUpdate(Map<ArtifactType, byte[]> artifacts, Consumer<Session> mutation) {
        TrainingProgress progress = training.progress();
        stepCounter.increment((double) (progress.steps() - reportedStepCount));
        reportedStepCount = progress.steps();
        SessionProgress sessionProgress = new SessionProgress(
                progress.steps(),
                progress.fraction(),
                progress.stepsPerSecond(),
                progress.estimate(),
                null,
                meanEntropy);
        updateConsumer.accept(new SessionUpdate(artifacts, session -> {
            session.setProgress(sessionProgress);
            mutation.accept(session);
        }));
    }
}
