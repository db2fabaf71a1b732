package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.learning.jsj.ExplorationConfig.ShapingMode;
import dev.goldfish.core.learning.jsj.JsjTuning.ShapingTuning;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.Arrays;

/**
 * Applies a {@link ShapingMode} to the rewards at the start of a run. The reward median and range are estimated from
 * the first batch. A gain is the excess of a reward over that median, and a loss is its deficit.
 */
final class RewardShaper implements Checkpointable {
    private static final ShapingTuning TUNING = JsjTuning.DEFAULT.shaping();

    private final ShapingMode mode;
    private final CountBasedBonus explorationBonus;
    private double medianReward = Double.NaN;
    private double rewardRange;
    private boolean isLossDominated;

    RewardShaper(ShapingMode mode, PolicyMemory memory) {
        this.mode = mode;
        this.explorationBonus = new CountBasedBonus(
                mode == ShapingMode.NONE ? 0 : memory.getAgentStateCount(), memory.getJointActionCount());
    }

    /**
     * Shapes the rewards of {@code batch} in place, and returns whether shaping was applied.
     *
     * @param progress the elapsed fraction of the shaping phase; shaping is strongest at 0 and ends at 1
     * @param maxReward the maximum observed reward; conditional penalty scaling requires it to exceed the median
     */
    boolean shapeRewards(RolloutBuffer batch, double progress, double maxReward) {
        if (mode == ShapingMode.NONE || progress >= 1) {
            return false;
        }
        if (Double.isNaN(medianReward)) {
            computeRewardStatistics(batch);
        }
        if (mode == ShapingMode.CONDITIONAL_PENALTY_SCALING && !(isLossDominated && maxReward > medianReward)) {
            return false;
        }
        double rewardWeight = Math.max(TUNING.minRewardWeight(), progress * progress);
        boolean isBonusMode = mode == ShapingMode.EXPLORATION_BONUS;
        double bonusWeight = (1 - rewardWeight)
                * rewardRange
                * (isBonusMode ? TUNING.explorationBonusWeight() : TUNING.penaltyScalingBonusWeight());
        scaleRewards(batch, rewardWeight, isBonusMode ? rewardWeight : 1, medianReward - bonusWeight);
        explorationBonus.addBonus(batch, bonusWeight);
        return true;
    }

    /** Replaces each reward with {@code offset + gainWeight · gain − lossWeight · loss}, without branching. */
    private void scaleRewards(RolloutBuffer batch, double lossWeight, double gainWeight, double offset) {
        for (int step = 0; step < batch.length; step++) {
            double deviation = batch.rewards[step] - medianReward;
            batch.rewards[step] = offset
                    + (gainWeight + lossWeight) / 2 * deviation
                    + (gainWeight - lossWeight) / 2 * Math.abs(deviation);
        }
    }

    private void computeRewardStatistics(RolloutBuffer batch) {
        double[] sortedRewards = Arrays.copyOf(batch.rewards, batch.length);
        Arrays.sort(sortedRewards);
        medianReward = sortedRewards[sortedRewards.length / 2];
        rewardRange = sortedRewards[sortedRewards.length - 1] - sortedRewards[0];
        if (rewardRange == 0) {
            rewardRange = 1;
        }
        double lossSum = 0;
        // A prior gain equal to the largest loss prevents a small number of losses from exceeding the threshold.
        double gainSum = medianReward - sortedRewards[0];
        for (double reward : sortedRewards) {
            lossSum += Math.max(0, medianReward - reward);
            gainSum += Math.max(0, reward - medianReward);
        }
        isLossDominated = lossSum > TUNING.lossToGainThreshold() * gainSum;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        explorationBonus.serialize(codec);
        medianReward = codec.serialize(medianReward);
        rewardRange = codec.serialize(rewardRange);
        isLossDominated = codec.serialize(isLossDominated);
    }
}
