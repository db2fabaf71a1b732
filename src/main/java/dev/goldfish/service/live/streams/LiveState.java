package dev.goldfish.service.live.streams;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.service.live.evaluation.FinalPolicy;
import dev.goldfish.service.live.streams.JournalEvent.BatchEvent;
import dev.goldfish.service.live.streams.JournalEvent.OutcomeEvent;
import dev.goldfish.service.live.streams.JournalEvent.StepEvent;
import dev.goldfish.service.live.streams.JournalEvent.StreamClosedEvent;
import dev.goldfish.service.live.streams.JournalEvent.TickEvent;
import dev.goldfish.service.live.streams.LiveConfig.OutcomeTimeout;
import dev.goldfish.service.sessions.PolicySnapshot;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The event-sourced state of a live session. It changes only through {@link JournalEvent}s, so replaying the same
 * events produces a bit-identical state on every node. Only ticks advance the session clock, which excludes service
 * downtime.
 */
public final class LiveState implements Checkpointable {
    private static final long MAX_TIMEOUT_CHECK_INTERVAL_MILLIS = 250;
    private static final int CHECKS_PER_OUTCOME_TIMEOUT = 10;

    final LiveConfig config;
    final ExperienceBuffer experienceBuffer;
    final StreamRegistry streamRegistry;

    private long clockMillis;
    private long lastTickEpochMillis;
    private long nextTimeoutCheckMillis;
    private @Nullable PolicySnapshot cachedSnapshot;

    public LiveState(LiveConfig config) {
        this.config = config;
        experienceBuffer = new ExperienceBuffer(config);
        streamRegistry = new StreamRegistry(config, experienceBuffer);
    }

    /** Creates the tick for {@code epochMillis}. Time before {@code availableSinceEpochMillis} counts as downtime. */
    public TickEvent createTick(long epochMillis, long availableSinceEpochMillis, boolean paused) {
        long elapsedMillis = lastTickEpochMillis == 0
                ? 0
                : Math.max(0, epochMillis - Math.max(lastTickEpochMillis, availableSinceEpochMillis));
        return new TickEvent(Math.max(epochMillis, lastTickEpochMillis), elapsedMillis, paused);
    }

    /** Returns whether {@code tick} would update the step rate or trigger a timeout. */
    public boolean isTickDue(TickEvent tick) {
        long tickMillis = clockMillis + tick.elapsedMillis();
        return experienceBuffer.statistics.isRateStale(tickMillis)
                || (tickMillis >= nextTimeoutCheckMillis && streamRegistry.hasOverdueStream(tickMillis));
    }

    public void replayJournal(byte[] serializedJournal) {
        Journal journal = new Journal();
        journal.restoreCheckpoint(serializedJournal);
        journal.events.forEach(this::applyEvent);
    }

    void applyEvent(JournalEvent event) {
        switch (event) {
            case StepEvent step -> {
                streamRegistry.dispatchCall(step.stream(), clockMillis, stream -> stream.applyStep(step, clockMillis));
                experienceBuffer.statistics.incrementStepCount(1);
            }
            case BatchEvent batch -> {
                streamRegistry.dispatchCall(
                        batch.stream(), clockMillis, stream -> stream.applyBatch(batch, clockMillis));
                experienceBuffer.statistics.incrementStepCount(batch.getStepCount());
            }
            case OutcomeEvent outcome ->
                streamRegistry.updateStream(outcome.stream(), stream -> stream.applyOutcome(outcome, clockMillis));
            case StreamClosedEvent(String streamName) -> streamRegistry.closeStream(streamName, clockMillis);
            case TickEvent tick -> applyTick(tick);
        }
    }

    private void applyTick(TickEvent tick) {
        clockMillis += tick.elapsedMillis();
        lastTickEpochMillis = tick.epochMillis();
        experienceBuffer.paused = tick.paused();
        experienceBuffer.statistics.updateRate(clockMillis);
        if (clockMillis >= nextTimeoutCheckMillis) {
            streamRegistry.processTimeouts(clockMillis);
            nextTimeoutCheckMillis = clockMillis + computeTimeoutCheckIntervalMillis();
        }
    }

    private long computeTimeoutCheckIntervalMillis() {
        OutcomeTimeout timeout = config.outcomeTimeout();
        return timeout == null
                ? MAX_TIMEOUT_CHECK_INTERVAL_MILLIS
                : Math.min(MAX_TIMEOUT_CHECK_INTERVAL_MILLIS, timeout.millis() / CHECKS_PER_OUTCOME_TIMEOUT);
    }

    public LiveStatistics getStatistics() {
        return experienceBuffer.statistics;
    }

    public long getPolicyVersion() {
        return experienceBuffer.policyVersion;
    }

    /** Returns the behavior policy, which is copied once per version. */
    public PolicySnapshot getPolicySnapshot() {
        PolicySnapshot snapshot = cachedSnapshot;
        if (snapshot == null || snapshot.version() != experienceBuffer.policyVersion) {
            snapshot = new PolicySnapshot(
                    experienceBuffer.policyVersion,
                    experienceBuffer.learner.getBehaviorPolicy().toPolicy(),
                    experienceBuffer.learner.getQValues(),
                    config.objectiveSense());
            cachedSnapshot = snapshot;
        }
        return snapshot;
    }

    /** Learns from the remaining steps, then selects and evaluates the final policy. Do not use this state afterwards. */
    public LiveResult finishLearning(TickEvent tick) {
        applyTick(tick);
        streamRegistry.drainPendingSteps(clockMillis);
        experienceBuffer.flushToLearner();
        experienceBuffer.statistics.addCurvePoint();
        OutcomeTimeout timeout = config.outcomeTimeout();
        FinalPolicy finalPolicy = FinalPolicy.select(
                experienceBuffer.learner,
                experienceBuffer.recentSteps,
                config.episodic(),
                timeout == null ? Double.NaN : timeout.missingReward());
        PolicySnapshot snapshot = new PolicySnapshot(
                experienceBuffer.policyVersion + 1,
                finalPolicy.policy(),
                experienceBuffer.learner.getQValues(),
                config.objectiveSense());
        return LiveResult.of(config, snapshot, finalPolicy, experienceBuffer.statistics);
    }

    /**
     * Returns the last call of each closed stream, by name. Checkpoints exclude this map, so a caller that saves one
     * must store the entries separately and then clear the map.
     */
    public Map<String, CallRecord> getClosedStreams() {
        return streamRegistry.closedStreams;
    }

    /** A checkpoint can be restored only into a newly constructed instance. */
    @Override
    public void serialize(CheckpointCodec codec) {
        int formatVersion = Journal.serializeFormatVersion(codec);
        clockMillis = codec.serialize(clockMillis);
        lastTickEpochMillis = codec.serialize(lastTickEpochMillis);
        nextTimeoutCheckMillis = codec.serialize(nextTimeoutCheckMillis);
        streamRegistry.serialize(codec);
        streamRegistry.serializeEvaluationState(codec, formatVersion);
        if (formatVersion >= Journal.EVALUATION_FORMAT_VERSION) {
            experienceBuffer.recentSteps.serialize(codec);
        }
        experienceBuffer.serialize(codec);
    }
}
