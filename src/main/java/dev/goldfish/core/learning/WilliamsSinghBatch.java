package dev.goldfish.core.learning;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.Hyperparameters;

/**
 * The "policy-iteration type" algorithm of Williams and Singh (1998), section 4: independent evaluations by eqs. (4)
 * to (8), each followed by the policy improvement of eqs. (2) and (3).
 */
public final class WilliamsSinghBatch extends BatchLearner {
    private static final double DEFAULT_EPSILON = 0.5;

    private final StepSizeSchedule epsilonSchedule;

    public WilliamsSinghBatch(Policy initialPolicy, Hyperparameters hyperparameters) {
        super(initialPolicy, hyperparameters);
        epsilonSchedule = new StepSizeSchedule(hyperparameters, DEFAULT_EPSILON);
    }

    @Override
    void learnStep(int m, int a, double reward) {
        epsilonSchedule.recordReward(reward);
        super.learnStep(m, a, reward);
    }

    @Override
    void improvePolicy(double[] pi, int m, double stepFraction) {
        WilliamsSingh.improvePolicy(this, pi, m, stepFraction * epsilonSchedule.getValueAt(getBudgetFraction()));
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        super.serialize(codec);
        epsilonSchedule.serialize(codec);
    }
}
