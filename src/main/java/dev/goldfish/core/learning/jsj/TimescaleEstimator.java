package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.learning.jsj.JsjTuning.TimescaleTuning;
import dev.goldfish.core.rollout.RolloutBuffer;

/** Estimates the environment's recurrence times, in steps, from exponentially decayed statistics of batch samples. */
final class TimescaleEstimator implements Checkpointable {
    private static final TimescaleTuning TUNING = JsjTuning.DEFAULT.timescale();

    private double stepCount;
    private double terminationCount;
    private double meanReward;
    private double secondMomentSum;
    private double fourthMomentSum;

    /**
     * The first nonzero reward difference. Deviations are divided by it so that their fourth powers do not overflow.
     */
    private double rewardScale;

    private double maxVisitInterval;

    void recordBatch(RolloutBuffer batch) {
        int sampleSize = Math.min(TUNING.sampleSize(), batch.length);
        double deviationSum = 0;
        terminationCount *= TUNING.decay();
        for (int step = 0; step < sampleSize; step++) {
            deviationSum += batch.rewards[step] - meanReward;
            terminationCount += batch.stepTypes[step] == RolloutBuffer.TERMINATED ? 1 : 0;
        }
        stepCount = TUNING.decay() * stepCount + sampleSize;
        meanReward += deviationSum / stepCount;
        maxVisitInterval *= TUNING.decay();
        updateMoments(batch, sampleSize);
    }

    private void updateMoments(RolloutBuffer batch, int sampleSize) {
        secondMomentSum *= TUNING.decay();
        fourthMomentSum *= TUNING.decay();
        for (int step = 0; step < sampleSize && rewardScale == 0; step++) {
            rewardScale = Math.abs(batch.rewards[step] - batch.rewards[0]);
        }
        double inverseScale = rewardScale == 0 ? 0 : 1 / rewardScale;
        for (int step = 0; step < sampleSize; step++) {
            double deviation = (batch.rewards[step] - meanReward) * inverseScale;
            secondMomentSum += deviation * deviation;
            fourthMomentSum += deviation * deviation * deviation * deviation;
        }
    }

    void recordVisitInterval(double intervalSteps) {
        maxVisitInterval = Math.max(maxVisitInterval, intervalSteps);
    }

    /** Returns the largest of the intervals between sparse rewards, terminations, and visits to one agent state. */
    double getMaxTimescale() {
        // A reward that occurs once in n steps has a kurtosis of about n, independent of its scale.
        double kurtosis = fourthMomentSum / secondMomentSum * stepCount / secondMomentSum;
        double terminationInterval = terminationCount > 0 ? stepCount / terminationCount : 0;
        return Math.max(Math.max(maxVisitInterval, terminationInterval), Double.isFinite(kurtosis) ? kurtosis : 0);
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        stepCount = codec.serialize(stepCount);
        terminationCount = codec.serialize(terminationCount);
        meanReward = codec.serialize(meanReward);
        secondMomentSum = codec.serialize(secondMomentSum);
        fourthMomentSum = codec.serialize(fourthMomentSum);
        rewardScale = codec.serialize(rewardScale);
        maxVisitInterval = codec.serialize(maxVisitInterval);
    }
}
