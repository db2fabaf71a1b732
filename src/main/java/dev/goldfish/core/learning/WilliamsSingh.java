package dev.goldfish.core.learning;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.Hyperparameters;

/**
 * The online algorithm of Williams and Singh (1998), "Experimental results on learning stochastic memoryless policies
 * for partially observable Markov decision processes": Q-evaluation with decay α (section 4), and policy improvement of
 * every agent state after every step (section 3). Symbols and equation numbers refer to that paper.
 *
 * <p>It differs from the paper only if the visited agent states have more than {@value #MAX_ENTRIES_PER_STEP} entries.
 * They are then updated in round-robin order, with ε multiplied by the number of steps between their updates.
 */
public final class WilliamsSingh extends ReferenceLearner {
    private static final int MAX_ENTRIES_PER_STEP = 512;
    private static final double DEFAULT_ALPHA = 0.9999;

    /** The paper sets ε per problem, from 0.00005 to 0.02. With sparse rewards, 0.02 makes the policy follow noise. */
    private static final double DEFAULT_EPSILON = 0.002;

    private final StepSizeSchedule epsilonSchedule;
    private final int maxAgentStatesPerStep;
    private int roundRobinIndex;

    public WilliamsSingh(Policy initialPolicy, Hyperparameters hyperparameters) {
        super(initialPolicy, hyperparameters, DEFAULT_ALPHA);
        epsilonSchedule = new StepSizeSchedule(hyperparameters, DEFAULT_EPSILON);
        maxAgentStatesPerStep =
                Math.max(1, MAX_ENTRIES_PER_STEP / initialPolicy.getMemory().getJointActionCount());
    }

    @Override
    void learnStep(int m, int a, double reward) {
        epsilonSchedule.recordReward(reward);
        q.recordStep(toEntryIndex(m, a), reward, getAlpha()); // eqs. (4) to (9)

        int visitedCount = getVisitedAgentStateCount();
        int updateCount = Math.min(visitedCount, maxAgentStatesPerStep);
        double epsilon = epsilonSchedule.getValueAt(getBudgetFraction()) * ((double) visitedCount / updateCount);
        for (int i = 0; i < updateCount; i++) {
            roundRobinIndex = roundRobinIndex + 1 < visitedCount ? roundRobinIndex + 1 : 0;
            int agentState = getVisitedAgentState(roundRobinIndex);
            improvePolicy(this, getBehaviorPolicy().getProbabilities(), agentState, epsilon);
            getBehaviorPolicy().markChanged(agentState);
        }
    }

    static void improvePolicy(ReferenceLearner learner, double[] pi, int m, double epsilon) {
        int[] actions = learner.getAllowedActions(m);
        double sumQ = 0;
        for (int a : actions) {
            sumQ += learner.q.getValue(learner.toEntryIndex(m, a));
        }
        double meanQ = sumQ / actions.length;
        for (int a : actions) {
            double delta = learner.q.getValue(learner.toEntryIndex(m, a)) - meanQ; // eq. (2)
            pi[learner.toEntryIndex(m, a)] += epsilon * delta; // eq. (3)
        }
        learner.clampAndNormalize(pi, m);
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        super.serialize(codec);
        epsilonSchedule.serialize(codec);
        roundRobinIndex = codec.serialize(roundRobinIndex);
    }
}
