package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.learning.jsj.JsjTuning.TrajectoryTuning;
import dev.goldfish.core.rollout.RolloutBuffer;

/** Detects a probable absorbing state: consecutive batches with one constant reward below the observed maximum. */
final class AbsorptionDetector implements Checkpointable {
    private static final TrajectoryTuning TUNING = JsjTuning.DEFAULT.trajectory();

    private double maxReward = Double.NEGATIVE_INFINITY;
    private double lastReward;
    private long absorbedStepCount;

    void recordBatch(RolloutBuffer batch) {
        for (int step = 0; step < Math.min(TUNING.maxRewardSampleSize(), batch.length); step++) {
            if (batch.rewards[step] > maxReward) {
                maxReward = batch.rewards[step];
            }
        }
        int equalCount = 0;
        while (equalCount < batch.length && batch.rewards[equalCount] == lastReward) {
            equalCount++;
        }
        absorbedStepCount = equalCount == batch.length && lastReward < maxReward ? absorbedStepCount + equalCount : 0;
        lastReward = batch.rewards[batch.length - 1];
    }

    double getMaxReward() {
        return maxReward;
    }

    long getAbsorbedStepCount() {
        return absorbedStepCount;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        maxReward = codec.serialize(maxReward);
        lastReward = codec.serialize(lastReward);
        absorbedStepCount = codec.serialize(absorbedStepCount);
    }
}
