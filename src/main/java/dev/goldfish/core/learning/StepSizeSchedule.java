package dev.goldfish.core.learning;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.rollout.Hyperparameters;
import java.util.OptionalDouble;

/**
 * Linear schedule of the step size ε that multiplies Q-values. An explicit {@code learningRate} is used unchanged; the
 * default is inversely proportional to the observed reward range.
 */
final class StepSizeSchedule implements Checkpointable {
    private static final double MAX_STEP_SIZE = 1e15;
    private static final double MIN_REWARD_RANGE = 1e-200;

    private final OptionalDouble initialStepSize;
    private final OptionalDouble finalStepSize;
    private final double defaultStepSize;
    private double minReward = Double.POSITIVE_INFINITY;
    private double maxReward = Double.NEGATIVE_INFINITY;

    /** {@code defaultStepSize} is the default for rewards in [−1, 1]. */
    StepSizeSchedule(Hyperparameters hyperparameters, double defaultStepSize) {
        this.initialStepSize = hyperparameters.getOptionalDouble("learningRate", 0, MAX_STEP_SIZE);
        this.finalStepSize = hyperparameters.getOptionalDouble("finalLearningRate", 0, MAX_STEP_SIZE);
        this.defaultStepSize = defaultStepSize;
    }

    void recordReward(double reward) {
        minReward = Math.min(minReward, reward);
        maxReward = Math.max(maxReward, reward);
    }

    double getValueAt(double budgetFraction) {
        double rewardRange = maxReward - minReward;
        double initialValue =
                initialStepSize.orElse(rewardRange > MIN_REWARD_RANGE ? defaultStepSize * 2 / rewardRange : 0);
        return initialValue + (finalStepSize.orElse(initialValue) - initialValue) * budgetFraction;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        minReward = codec.serialize(minReward);
        maxReward = codec.serialize(maxReward);
    }
}
