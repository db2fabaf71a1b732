package dev.goldfish.service.live.streams;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.service.live.streams.JournalEvent.BatchEvent;
import dev.goldfish.service.live.streams.JournalEvent.OutcomeEvent;
import dev.goldfish.service.live.streams.JournalEvent.StepEvent;
import dev.goldfish.service.live.streams.LiveConfig.OutcomeTimeout;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * One trajectory of a live session. Steps are emitted to the {@link ExperienceBuffer} in sequence order, each once its
 * reward and step type are final.
 */
final class LiveStream implements Checkpointable {
    private final LiveConfig config;
    private final ExperienceBuffer experienceBuffer;

    /** Keyed by sequence number, oldest first. */
    private final SequencedMap<Long, PendingTransition> pendingSteps = new LinkedHashMap<>();

    final int environmentIndex;
    CallRecord lastCall = CallRecord.NONE;
    long lastCallMillis;
    boolean open;

    /** The policy entry of the latest step of the current episode. */
    private int lastEntryIndex = CallRecord.NO_ENTRY_INDEX;

    /** The sum of the episode's emitted rewards, or NaN if one of its steps was discarded. */
    private double episodeReturn;

    /** Whether a step of the trajectory that {@link #episodeReturn} sums was emitted. */
    private boolean hasEmittedSteps;

    LiveStream(LiveConfig config, ExperienceBuffer experienceBuffer, int environmentIndex) {
        this.config = config;
        this.experienceBuffer = experienceBuffer;
        this.environmentIndex = environmentIndex;
    }

    boolean isInEpisode() {
        return lastEntryIndex != CallRecord.NO_ENTRY_INDEX;
    }

    int getPendingStepCount() {
        return pendingSteps.size();
    }

    /** Returns the agent state that results from receiving {@code input} next. */
    int computeAgentState(int input) {
        PolicyMemory memory = config.getMemory();
        if (memory.getMemoryStateCount() == 1
                || !isInEpisode()
                || memory.spaces().isStartInput(input)) {
            return memory.getInitialAgentState(input);
        }
        return memory.getNextAgentState(
                lastEntryIndex / memory.getJointActionCount(), lastEntryIndex % memory.getJointActionCount(), input);
    }

    void applyStep(StepEvent event, long nowMillis) {
        PendingTransition previousStep = findStepAwaitingCall();
        if (previousStep != null) {
            previousStep.applyNextCall(event.reward(), event.overridden(), event.stepType());
        } else if (isInEpisode() && (event.reward() != 0 || event.stepType() != RolloutBuffer.CONTINUING)) {
            // The previous step was already emitted. An extra step with importance weight 0 passes the reward and the
            // step type to it through the eligibility trace.
            experienceBuffer.addStep(environmentIndex, lastEntryIndex, event.reward(), 0, event.stepType());
            amendRecordedStep(event.reward(), event.stepType());
        }
        lastCall = event.callRecord();
        lastEntryIndex = lastCall.entryIndex();
        if (isInEpisode()) {
            pendingSteps.put(lastCall.sequence(), createPendingStep(event, nowMillis));
        }
        emitCompletedSteps(nowMillis);
    }

    private PendingTransition createPendingStep(StepEvent event, long nowMillis) {
        OutcomeTimeout timeout = config.outcomeTimeout();
        PendingTransition step = new PendingTransition();
        step.entryIndex = lastEntryIndex;
        step.behaviorProbability = event.behaviorProbability();
        step.samplingProbability = event.getSamplingProbability();
        step.availableActions = event.availableActions();
        step.awaitingOutcome = timeout != null;
        step.deadlineMillis = timeout == null ? Long.MAX_VALUE : nowMillis + timeout.millis();
        return step;
    }

    void applyBatch(BatchEvent batch, long nowMillis) {
        if (findStepAwaitingCall() != null) {
            truncateTrajectory(nowMillis);
        }
        int jointActionCount = config.getMemory().getJointActionCount();
        boolean hasMemory = config.getMemory().getMemoryStateCount() > 1;
        for (int step = 0; step < batch.initialEntryIndices().length; step++) {
            int initialEntryIndex = batch.initialEntryIndices()[step];
            byte stepType = batch.stepTypes()[step];
            int entryIndex = hasMemory
                    ? computeAgentState(initialEntryIndex / jointActionCount) * jointActionCount
                            + initialEntryIndex % jointActionCount
                    : initialEntryIndex;
            double reward = batch.rewards()[step];
            double probability = batch.behaviorProbabilities()[step];
            experienceBuffer.addStep(environmentIndex, entryIndex, reward, probability, stepType);
            recordStep(entryIndex, probability, null, reward, stepType);
            lastEntryIndex = stepType == RolloutBuffer.CONTINUING ? entryIndex : CallRecord.NO_ENTRY_INDEX;
        }
        lastCall = new CallRecord(batch.sequence(), batch.fingerprint(), CallRecord.NO_ENTRY_INDEX, 0, 0);
    }

    boolean isAwaitingOutcome(long sequence) {
        PendingTransition step = pendingSteps.get(sequence);
        return step != null && step.awaitingOutcome;
    }

    /** Returns the sequence numbers of the steps that await an outcome, in ascending order. */
    long[] getAwaitedSequences() {
        return pendingSteps.keySet().stream()
                .mapToLong(Long::longValue)
                .filter(this::isAwaitingOutcome)
                .toArray();
    }

    void applyOutcome(OutcomeEvent outcome, long nowMillis) {
        PendingTransition step = pendingSteps.get(outcome.sequence());
        if (step != null) {
            step.applyOutcome(outcome.reward());
            emitCompletedSteps(nowMillis);
        }
    }

    /** Truncates the trajectory. The last step is discarded unless an outcome can still provide its reward. */
    void truncateTrajectory(long nowMillis) {
        PendingTransition step = findStepAwaitingCall();
        if (step != null && config.outcomeTimeout() != null) {
            step.applyNextCall(0, false, RolloutBuffer.TRUNCATED);
        } else if (step != null || pendingSteps.isEmpty()) {
            pendingSteps.clear();
            experienceBuffer.truncateTrajectory(environmentIndex);
            amendRecordedStep(0, RolloutBuffer.TRUNCATED);
        }
        lastEntryIndex = CallRecord.NO_ENTRY_INDEX;
        emitCompletedSteps(nowMillis);
    }

    boolean hasOverdueStep(long nowMillis) {
        if (pendingSteps.isEmpty()) {
            return false;
        }
        PendingTransition oldestStep = pendingSteps.firstEntry().getValue();
        return oldestStep.deadlineMillis <= nowMillis && (oldestStep.awaitingOutcome || !config.episodic());
    }

    /** Emits pending steps in order, stopping at the first that still awaits an outcome or the next call. */
    void emitCompletedSteps(long nowMillis) {
        OutcomeTimeout timeout = config.outcomeTimeout();
        for (Iterator<PendingTransition> iterator = pendingSteps.values().iterator(); iterator.hasNext(); ) {
            PendingTransition step = iterator.next();
            boolean overdue = step.deadlineMillis <= nowMillis;
            if (overdue && step.awaitingOutcome && timeout != null) {
                step.applyOutcome(timeout.missingReward());
            }
            // Only the next call can report the end of an episode, so an episodic session awaits it without a timeout.
            if (step.awaitingOutcome || (step.awaitingCall && (config.episodic() || !overdue))) {
                return;
            }
            iterator.remove();
            passToLearner(step);
            recordStep(step.entryIndex, step.samplingProbability, step.availableActions, step.reward, step.stepType);
        }
    }

    /**
     * Emits every pending step that has its outcome, and discards those whose outcome timeout has not expired. An
     * episode in progress is truncated for the learner, but it has no return, because the client did not end it.
     */
    void drainPendingSteps(long nowMillis) {
        PendingTransition lastStep = findStepAwaitingCall();
        if (lastStep != null && config.outcomeTimeout() != null) {
            lastStep.applyNextCall(0, false, RolloutBuffer.CONTINUING);
        } else if (lastStep != null) {
            pendingSteps.clear();
        }
        emitCompletedSteps(nowMillis);
        for (PendingTransition step : pendingSteps.values()) {
            if (step.awaitingOutcome) {
                experienceBuffer.truncateTrajectory(environmentIndex);
            } else {
                passToLearner(step);
            }
            double reward = step.awaitingOutcome ? Double.NaN : step.reward;
            recordStep(step.entryIndex, step.samplingProbability, step.availableActions, reward, step.stepType);
        }
        pendingSteps.clear();
        experienceBuffer.truncateTrajectory(environmentIndex);
    }

    private @Nullable PendingTransition findStepAwaitingCall() {
        PendingTransition step = pendingSteps.get(lastCall.sequence());
        return step != null && step.awaitingCall ? step : null;
    }

    private void passToLearner(PendingTransition step) {
        experienceBuffer.addStep(
                environmentIndex, step.entryIndex, step.reward, step.behaviorProbability, step.stepType);
    }

    /** Records a step for the evaluation of the final policy and for the episode's return. */
    private void recordStep(
            int entryIndex,
            double samplingProbability,
            @Nullable BitSet availableActions,
            double reward,
            byte stepType) {
        experienceBuffer.recentSteps.addStep(
                environmentIndex,
                !hasEmittedSteps,
                entryIndex,
                samplingProbability,
                availableActions,
                reward,
                stepType);
        accumulateReturn(reward, stepType);
    }

    private void amendRecordedStep(double reward, byte stepType) {
        if (hasEmittedSteps) {
            experienceBuffer.recentSteps.amendLastStep(environmentIndex, reward, stepType);
            accumulateReturn(reward, stepType);
        }
    }

    /** A truncated episode counts like a terminated one. */
    private void accumulateReturn(double reward, byte stepType) {
        episodeReturn += reward;
        hasEmittedSteps = stepType == RolloutBuffer.CONTINUING;
        if (!hasEmittedSteps) {
            if (config.episodic() && !Double.isNaN(episodeReturn)) {
                experienceBuffer.statistics.addEpisodeReturn(episodeReturn);
            }
            episodeReturn = 0;
        }
    }

    /** Format 1 lacks this state. Its pending steps are not evaluated, and nor is the episode in progress. */
    void serializeEvaluationState(CheckpointCodec codec, int formatVersion) {
        if (formatVersion < Journal.EVALUATION_FORMAT_VERSION) {
            hasEmittedSteps = isInEpisode() || !pendingSteps.isEmpty();
            return;
        }
        hasEmittedSteps = codec.serialize(hasEmittedSteps);
        pendingSteps.values().forEach(step -> step.serializeEvaluationState(codec));
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        lastCall = lastCall.serialize(codec);
        lastCallMillis = codec.serialize(lastCallMillis);
        open = codec.serialize(open);
        lastEntryIndex = codec.serialize(lastEntryIndex);
        episodeReturn = codec.serialize(episodeReturn);
        Iterator<Long> sequences = pendingSteps.keySet().iterator();
        int pendingStepCount = codec.serialize(pendingSteps.size());
        for (int i = 0; i < pendingStepCount; i++) {
            long sequence = codec.serialize(codec.isRestoring() ? 0 : sequences.next());
            pendingSteps.computeIfAbsent(sequence, _ -> new PendingTransition()).serialize(codec);
        }
    }
}
