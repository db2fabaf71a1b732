package dev.goldfish.core.learning;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.Hyperparameters;

/**
 * The online algorithm of Jaakkola, Singh and Jordan (1995), "Reinforcement learning algorithm for partially observable
 * Markov decision problems", section 5. Symbols and equation numbers refer to that paper.
 */
public final class Jsj1995 extends ReferenceLearner {
    private static final double DEFAULT_EPSILON = 0.002;

    private final EveryVisitEstimator v;
    private final StepSizeSchedule epsilonSchedule;

    public Jsj1995(Policy initialPolicy, Hyperparameters hyperparameters) {
        super(initialPolicy, hyperparameters, 1);
        v = new EveryVisitEstimator(initialPolicy.getMemory().getAgentStateCount(), hyperparameters);
        epsilonSchedule = new StepSizeSchedule(hyperparameters, DEFAULT_EPSILON);
    }

    @Override
    void learnStep(int m, int a, double reward) {
        epsilonSchedule.recordReward(reward);
        v.recordStep(m, reward, getAlpha()); // eqs. (4), (5), (7) and (8)
        q.recordStep(toEntryIndex(m, a), reward, getAlpha()); // eq. (9): the same recursion over (m, a)
        improvePolicy(m, epsilonSchedule.getValueAt(getBudgetFraction()));
    }

    private void improvePolicy(int m, double epsilon) {
        double[] pi = getBehaviorPolicy().getProbabilities();
        for (int a : getAllowedActions(m)) {
            pi[toEntryIndex(m, a)] += epsilon * (q.getValue(toEntryIndex(m, a)) - v.getValue(m)); // eq. (12)
        }
        clampAndNormalize(pi, m);
        getBehaviorPolicy().markChanged(m);
    }

    @Override
    void resetTraces() {
        super.resetTraces();
        v.resetTraces();
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        super.serialize(codec);
        v.serialize(codec);
        epsilonSchedule.serialize(codec);
    }
}
