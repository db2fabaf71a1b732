package dev.goldfish.core.rollout;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.pomdp.OptimalityCriterion;

/** A ratio estimator of the objective's value from sampled rewards, with optional exponential decay. */
public final class ReturnEstimator implements Checkpointable {
    private final OptimalityCriterion criterion;
    private double rewardSum;
    private double stepCount;
    private double terminationCount;
    private double truncationCount;

    public ReturnEstimator(OptimalityCriterion criterion) {
        this.criterion = criterion;
    }

    public void addBatch(double rewardSum, int stepCount, int terminationCount, int truncationCount) {
        this.rewardSum += rewardSum;
        this.stepCount += stepCount;
        this.terminationCount += terminationCount;
        this.truncationCount += truncationCount;
    }

    /** Multiplies the weight of all earlier batches by {@code decay}. */
    public void applyDecay(double decay) {
        rewardSum *= decay;
        stepCount *= decay;
        terminationCount *= decay;
        truncationCount *= decay;
    }

    /**
     * Returns the reward per step or per episode, or NaN without data. Discounting is truncation with probability
     * {@code 1 - discount}; the expected trajectory count has lower variance than the sampled one.
     */
    public double getEstimate() {
        double denominator = switch (criterion.objective()) {
            case AVERAGE -> stepCount;
            case DISCOUNTED -> (1 - criterion.discount()) * stepCount + criterion.discount() * terminationCount;
            case TOTAL -> stepCount == 0 ? 0 : Math.max(1, terminationCount + truncationCount);
        };
        return denominator == 0 ? Double.NaN : rewardSum / denominator;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        rewardSum = codec.serialize(rewardSum);
        stepCount = codec.serialize(stepCount);
        terminationCount = codec.serialize(terminationCount);
        truncationCount = codec.serialize(truncationCount);
    }
}
