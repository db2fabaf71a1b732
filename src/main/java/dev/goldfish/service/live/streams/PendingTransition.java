package dev.goldfish.service.live.streams;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** An incomplete step. The stream's next call provides its reward and step type; an outcome adds a delayed reward. */
final class PendingTransition implements Checkpointable {
    int entryIndex;

    /** The probability with which the action was sampled, or 0 if the action receives no credit. */
    double behaviorProbability;

    /** The sampling probability given {@link #availableActions}, or 0 if the step cannot be evaluated. */
    double samplingProbability;

    @Nullable
    BitSet availableActions;

    double reward;
    byte stepType = RolloutBuffer.CONTINUING;
    long deadlineMillis;
    boolean awaitingCall = true;
    boolean awaitingOutcome;

    void applyNextCall(double reportedReward, boolean overridden, byte reportedStepType) {
        reward += reportedReward;
        behaviorProbability = overridden ? 0 : behaviorProbability;
        samplingProbability = overridden ? 0 : samplingProbability;
        stepType = reportedStepType;
        awaitingCall = false;
    }

    void applyOutcome(double delayedReward) {
        reward += delayedReward;
        awaitingOutcome = false;
    }

    void serializeEvaluationState(CheckpointCodec codec) {
        samplingProbability = codec.serialize(samplingProbability);
        availableActions = Journal.serializeActions(availableActions, codec);
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        entryIndex = codec.serialize(entryIndex);
        behaviorProbability = codec.serialize(behaviorProbability);
        reward = codec.serialize(reward);
        stepType = (byte) codec.serialize(stepType);
        deadlineMillis = codec.serialize(deadlineMillis);
        awaitingCall = codec.serialize(awaitingCall);
        awaitingOutcome = codec.serialize(awaitingOutcome);
    }
}
